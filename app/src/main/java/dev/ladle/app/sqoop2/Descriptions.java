package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.http.Refusal;
import dev.ladle.app.sqoop2.forms.Part;
import java.util.List;

/** What the server says of itself. It has one connector, under the name and number that Sqoop 2's had. */
final class Descriptions {
    private static final String VERSION = "1.99.3";

    private Descriptions() {}

    static JsonNode version() {
        ObjectNode version = Replies.object()
                .put("version", VERSION)
                .put("revision", "Ladle " + Descriptions.class.getPackage().getImplementationVersion());
        List.of("date", "user", "url").forEach(unknown -> version.put(unknown, ""));
        version.putArray("protocols").add("1");
        return version;
    }

    static JsonNode connector(Call call) {
        List<Long> ids = call.chosen(Descriptions::requireConnector, () -> List.of(Replies.CONNECTOR_ID));
        ObjectNode reply = Replies.all(ids.stream()
                .map(id -> Part.CONNECTOR.describe(Replies.object()
                        .put("id", id)
                        .put("name", "generic-jdbc-connector")
                        .put("class", "org.apache.sqoop.connector.jdbc.GenericJdbcConnector")
                        .put("version", VERSION))));
        reply.putObject("resources-connector").set(Long.toString(Replies.CONNECTOR_ID), Part.CONNECTOR.labels());
        return reply;
    }

    static JsonNode framework() {
        return Part.FRAMEWORK
                .describe(Replies.object().put("id", 1).put("framework-version", "1"))
                .set("resources", Part.FRAMEWORK.labels());
    }

    static long requireConnector(long id) {
        if (id != Replies.CONNECTOR_ID) {
            throw new Refusal(404, "there is no connector " + id + ". The generic JDBC connector is number 1");
        }
        return id;
    }
}
