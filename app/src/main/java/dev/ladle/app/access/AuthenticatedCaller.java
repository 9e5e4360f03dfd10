package dev.ladle.app.access;

import dev.ladle.metastore.access.TokenRole;

/** An authenticated caller, named after its token. */
public record AuthenticatedCaller(String name, TokenRole role) {
    public boolean mayChange() {
        return role.includes(TokenRole.OPERATOR);
    }
}
