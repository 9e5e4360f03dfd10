package dev.ladle.transfer.source;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Evens out the splits of a skewed key, using the database's row estimates, which need no scan. */
record SplitBalancer(Estimator estimator) {
    /** Fewer rows than this are read quickly however they are divided. */
    private static final long WORTH_BALANCING = 10_000;

    private static final double TOLERATED_EXCESS = 1.3;
    private static final int PIECES_PER_RANGE = 24;

    /** Enough bisections to find a cluster of rows anywhere in a range of 128 bits. */
    private static final int SEARCH_STEPS = 128;

    /** Returns better cuts, or the same ones if they are even enough or the database has no estimates. */
    List<BigInteger> improve(SplitKeyIntegerMapping axis, List<BigInteger> cuts) throws SQLException {
        int ranges = cuts.size() + 1;
        PriorityQueue<Piece> pieces =
                new PriorityQueue<>(Comparator.comparingLong(Piece::rows).reversed());
        for (int index = 0; index < ranges; index++) {
            pieces.add(piece(
                    index == 0 ? axis.low() : cuts.get(index - 1),
                    index == cuts.size() ? axis.high().add(BigInteger.ONE) : cuts.get(index)));
        }
        long total = pieces.stream().mapToLong(Piece::rows).sum();
        if (total < WORTH_BALANCING || (double) pieces.element().rows() * ranges <= TOLERATED_EXCESS * total) {
            return cuts;
        }
        List<Piece> settled = new ArrayList<>();
        for (int step = 0; step < SEARCH_STEPS + 2 * PIECES_PER_RANGE * ranges && !pieces.isEmpty(); step++) {
            if (pieces.element().rows() <= total / ((long) PIECES_PER_RANGE * ranges)) {
                break;
            }
            Piece heaviest = pieces.remove();
            BigInteger middle = heaviest.from().add(heaviest.to()).shiftRight(1);
            if (middle.equals(heaviest.from())) {
                settled.add(heaviest);
            } else {
                Piece lower = piece(heaviest.from(), middle);
                Piece upper = piece(middle, heaviest.to());
                pieces.addAll(List.of(lower, upper));
                total += lower.rows() + upper.rows() - heaviest.rows();
            }
        }
        settled.addAll(pieces);
        settled.sort(Comparator.comparing(Piece::from));
        return cutsBetween(settled, total, ranges);
    }

    /** Cuts before each piece whose middle is past the next equal share of the rows. Every range gets a piece. */
    private static List<BigInteger> cutsBetween(List<Piece> pieces, long total, int ranges) {
        List<BigInteger> cuts = new ArrayList<>();
        long before = pieces.get(0).rows();
        for (int index = 1; index < pieces.size() && cuts.size() < ranges - 1; index++) {
            Piece piece = pieces.get(index);
            boolean beyondShare = before + piece.rows() / 2.0 > (cuts.size() + 1.0) * total / ranges;
            if (beyondShare || pieces.size() - index <= ranges - 1 - cuts.size()) {
                cuts.add(piece.from());
            }
            before += piece.rows();
        }
        return cuts;
    }

    private Piece piece(BigInteger from, BigInteger to) throws SQLException {
        return new Piece(from, to, estimator.rows(from, to));
    }

    /** Estimates the rows from one step up to, but excluding, another. It returns zero if it cannot. */
    interface Estimator {
        long rows(BigInteger from, BigInteger to) throws SQLException;
    }

    private record Piece(BigInteger from, BigInteger to, long rows) {}
}
