package dev.ladle.app.oozie;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.app.access.AuthenticatedCaller;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.http.RouteRegistry;
import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.MaskedRunInputs;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.schema.properties.PropertyFileReader;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.XmlReader;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One request of a caller who has logged in. The masker learns the passwords in its body. */
record OozieHttpRequest(Context context, AuthenticatedCaller caller, SecretMasker masker) {
    private static final String BODY = "the submitted properties";

    interface Handler {
        void handle(OozieHttpRequest call) throws IOException;
    }

    /** An error may quote what was submitted, so it is masked with the passwords of this very request. */
    static RouteRegistry.Endpoint to(Handler handler) {
        return (context, caller) -> {
            OozieHttpRequest call = new OozieHttpRequest(context, caller, new SecretMasker());
            try {
                handler.handle(call);
            } catch (DefinitionException e) {
                throw OozieErrorCode.BAD_DEFINITION.refusal(call.masker.mask(FailureMessages.message(e)));
            } catch (LadleException e) {
                throw OozieErrorCode.OTHER.refusal(call.masker.mask(FailureMessages.message(e)));
            }
        };
    }

    /** The client sends what is not set as blank. */
    Optional<String> text(String name) {
        Optional<String> given = Optional.ofNullable(context.queryParam(name));
        // PostgreSQL would report it as a fault of the metastore.
        if (given.filter(value -> value.contains("\0")).isPresent()) {
            throw OozieErrorCode.BAD_PARAMETER.refusal("the parameter " + name + " holds a NUL character");
        }
        return given.map(String::strip).filter(value -> !value.isEmpty());
    }

    String required(String name) {
        return text(name)
                .orElseThrow(() -> OozieErrorCode.BAD_PARAMETER.refusal("the parameter " + name + " is missing"));
    }

    /** For a parameter whose absence means all. A blank one comes from an empty variable, and must not mean that. */
    Optional<String> selection(String name) {
        return Optional.ofNullable(context.queryParam(name)).map(any -> required(name));
    }

    /** The names in a {@link #selection}, which commas separate. */
    Set<String> selectedNames(String name) {
        return selection(name).stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(String::strip)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    boolean flag(String name, boolean otherwise) {
        String value = text(name).orElse(Boolean.toString(otherwise));
        if (!value.matches("(?i)true|false")) {
            throw invalid(name, "true or false");
        }
        return Boolean.parseBoolean(value);
    }

    int number(String name, int otherwise) {
        try {
            return text(name).map(Integer::valueOf).orElse(otherwise);
        } catch (NumberFormatException e) {
            throw invalid(name, "a whole number");
        }
    }

    /** How many items come before the page. Offsets count from 1, and the client sends 0 or -1 for none. */
    int skip() {
        return Math.max(1, number("offset", 1)) - 1;
    }

    /** The instances that the parameters type and scope name; all if there is no scope. */
    Rerun.Instances scope() {
        Optional<String> scope = text("scope");
        boolean dates = scope.isPresent()
                && switch (required("type")) {
                    case "action" -> false;
                    case "date" -> true;
                    default -> throw invalid("type", "action or date");
                };
        return new Rerun.Instances(
                scope.filter(any -> !dates),
                scope.filter(any -> dates),
                flag("refresh", false),
                flag("nocleanup", false));
    }

    HttpException invalid(String name, String wanted) {
        return OozieErrorCode.BAD_PARAMETER.refusal("the parameter " + name + " must be " + wanted + ", not '"
                + text(name).orElse("") + "'");
    }

    /** The {@code <configuration>} in the body. An empty body has no properties. */
    Map<String, String> properties() {
        byte[] body = context.bodyAsBytes();
        if (body.length == 0) {
            return Map.of();
        }
        // No HTML form can send this type, which is a second guard against requests from other sites.
        if (!Objects.requireNonNullElse(context.contentType(), "").matches("(?i)(application|text)/xml\\s*(;.*)?")) {
            throw new HttpException(415, "send the properties as application/xml");
        }
        Map<String, String> properties = PropertyFileReader.configuration(XmlReader.read(body, BODY));
        masker.concealIn(properties);
        return properties;
    }

    void reply(JsonNode json) {
        context.json(json);
    }

    void reply(String text) {
        context.contentType("text/plain; charset=utf-8").result(text.getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Scripts send back the properties that they read from a job, and the masks in those must not replace its passwords.
     * This leaves out each masked value that is unchanged, and refuses one that was edited around its mask.
     */
    static Map<String, String> withoutMasked(Map<String, String> given, MaskedRunInputs job) {
        Map<String, String> kept = new HashMap<>();
        given.forEach((name, value) -> {
            String shown = job.properties().getOrDefault(name, "");
            if (!value.contains(SecretMasker.MASK) || !shown.contains(SecretMasker.MASK)) {
                kept.put(name, value);
            } else if (!value.strip().equals(shown.strip())) {
                throw OozieErrorCode.BAD_PARAMETER.refusal("the property " + name + " was changed, but still has "
                        + SecretMasker.MASK + " for its password. Write the password in");
            }
        });
        return kept;
    }
}
