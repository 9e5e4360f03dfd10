package dev.ladle.schema.xml;

/** An error in a definition or properties file, which its author can fix. */
public final class DefinitionException extends RuntimeException {
    private final Place place;
    private final String problem;

    public DefinitionException(Place place, String problem) {
        super(place + ": " + problem);
        this.place = place;
        this.problem = problem;
    }

    public Place place() {
        return place;
    }

    /** The message without its place. */
    public String problem() {
        return problem;
    }
}
