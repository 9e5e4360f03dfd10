package dev.ladle.app.console.page;

/** Why a request was refused. */
public record ErrorView(int status, String message) implements PageView {

    public String title() {
        return switch (status) {
            case 403 -> "Not allowed";
            case 404 -> "Not found";
            case 500, 503 -> "The server cannot do that now";
            default -> "That cannot be done";
        };
    }

    @Override
    public String template() {
        return "error.jte";
    }
}
