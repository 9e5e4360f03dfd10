package dev.ladle.app.console.login;

import dev.ladle.app.console.page.PageView;

/**
 * The form that asks for a token.
 *
 * @param next the page that was asked for
 * @param wrongToken whether a token was just tried
 */
public record LoginView(String next, boolean wrongToken) implements PageView {

    @Override
    public String template() {
        return "login.jte";
    }
}
