package dev.ladle.app.access;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.access.ApiTokenStore.StoredToken;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.AuditStore;
import dev.ladle.metastore.access.TokenRole;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tokens",
        description = "List, make or revoke the server's tokens. A running server follows at once.",
        footer = {
            "  ladle tokens create grafana",
            "  ladle tokens create deploy --operator",
            "  ladle tokens revoke deploy"
        })
public final class TokensCommand extends Subcommand implements Runnable {

    @Override
    public void run() {
        list();
    }

    @Command(name = "list", description = "List the named tokens.")
    void list() {
        List<StoredToken> named = tokens().named();
        TextTable table = new TextTable("NAME", "ROLE", "CREATED");
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        for (StoredToken token : named) {
            table.add(token.name(), describe(token.role()), TerminalFormat.time(token.created()));
            list.addObject()
                    .put("name", token.name())
                    .put("role", describe(token.role()))
                    .put("created", token.created().toString());
        }
        print(list, () -> print(table));
        if (named.isEmpty()) {
            remark("There is no named token. The server keeps the admin's in " + tokens().adminFile() + ".");
        }
    }

    @Command(
            name = "create",
            description = "Make a token, and print it this once. It is read-only unless told otherwise.")
    void create(
            @Parameters(paramLabel = "NAME", description = "Whose it is, as logins and the audit record will name it.")
                    String name,
            @Option(
                            names = "--operator",
                            description = "Let it submit and change jobs, and so run any command as the server's user.")
                    boolean operator) {
        TokenRole role = operator ? TokenRole.OPERATOR : TokenRole.READER;
        String token = audited("create-token", name, describe(role), tokens -> tokens.create(name, role));
        print(JsonNodeFactory.instance.objectNode().put("token", token), () -> println(token));
    }

    @Command(name = "revoke", description = "Revoke a token, so that it no longer logs in.")
    void revoke(@Parameters(paramLabel = "NAME", description = "A name from the list.") String name) {
        audited("revoke-token", name, "", tokens -> {
            tokens.revoke(name);
            return name;
        });
    }

    private String audited(String action, String name, String detail, Function<ApiTokenService, String> change) {
        Metastore metastore = ladle().metastore();
        ApiTokenService tokens = tokens();
        return metastore.transaction(handle -> {
            new AuditStore(metastore).add(AuditEntry.local(Instant.now(), action, name, detail));
            return change.apply(tokens);
        });
    }

    private ApiTokenService tokens() {
        return new ApiTokenService(ladle().installation());
    }

    private static String describe(TokenRole role) {
        return role == TokenRole.OPERATOR ? "operator" : "read-only";
    }
}
