package dev.ladle.app.access;

import dev.ladle.metastore.access.Role;

/** An authenticated caller, named after its token. */
public record Caller(String name, Role role) {
    public boolean mayChange() {
        return role.includes(Role.OPERATOR);
    }
}
