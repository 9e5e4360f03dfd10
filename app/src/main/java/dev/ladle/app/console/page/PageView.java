package dev.ladle.app.console.page;

/** What a page shows. Its template takes the parameters {@code visit} and {@code view}. */
public interface PageView {

    /** The template's file below {@code src/main/jte}. */
    String template();
}
