package dev.ladle.transfer.pipeline;

import java.io.IOException;

/** A destination with another kind of load than its own, such as one that only compares the rows. */
public record CustomLoadDestination(Destination destination, LoadFactory loads) implements Destination {
    @Override
    public Traits traits() {
        return destination.traits();
    }

    @Override
    public Load begin(Request request) throws IOException {
        return loads.begin(request);
    }

    @Override
    public Committer committer() {
        return destination.committer();
    }

    /** Takes the place of {@link Destination#begin}. */
    @FunctionalInterface
    public interface LoadFactory {
        Load begin(Request request) throws IOException;
    }
}
