package dev.ladle.app.console.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Puts things in a row as near as it can to where each wants to be, keeping their order and never overlapping. */
final class RowSpacing {

    private RowSpacing() {}

    /**
     * One thing in the row.
     *
     * @param size includes the gap to its neighbours
     * @param weight how much it minds being moved
     */
    record Wish(double centre, int size, double weight) {}

    /** Neighbours that touch, and so move as one. */
    private record Block(int count, double weight, double shift) {

        Block joinedTo(Block next) {
            double both = weight + next.weight;
            return new Block(count + next.count, both, (shift * weight + next.shift * next.weight) / both);
        }
    }

    /** The centres with the least weighted squared distance from the wishes, found by pooling adjacent violators. */
    static List<Integer> centres(List<Wish> wishes) {
        List<Double> packed = new ArrayList<>();
        Deque<Block> blocks = new ArrayDeque<>();
        double edge = 0;
        for (Wish wish : wishes) {
            double centre = edge + wish.size() / 2.0;
            packed.add(centre);
            edge += wish.size();
            Block block = new Block(1, wish.weight(), wish.centre() - centre);
            while (!blocks.isEmpty() && blocks.getLast().shift() > block.shift()) {
                block = blocks.removeLast().joinedTo(block);
            }
            blocks.addLast(block);
        }
        List<Integer> centres = new ArrayList<>();
        for (Block block : blocks) {
            for (int member = 0; member < block.count(); member++) {
                centres.add((int) Math.round(packed.get(centres.size()) + block.shift()));
            }
        }
        return centres;
    }
}
