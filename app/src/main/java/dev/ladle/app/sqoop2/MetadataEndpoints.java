package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.sqoop2.forms.FormOwner;
import java.util.List;

/** The server's version, connector and forms. It has one connector, under the name and number that Sqoop 2's had. */
final class MetadataEndpoints {
    private static final String VERSION = "1.99.3";

    private MetadataEndpoints() {}

    static JsonNode version() {
        ObjectNode version = Sqoop2Replies.object()
                .put("version", VERSION)
                .put("revision", "Ladle " + MetadataEndpoints.class.getPackage().getImplementationVersion());
        List.of("date", "user", "url").forEach(unknown -> version.put(unknown, ""));
        version.putArray("protocols").add("1");
        return version;
    }

    static JsonNode connector(Sqoop2Request call) {
        List<Long> ids = call.chosen(MetadataEndpoints::requireConnector, () -> List.of(Sqoop2Replies.CONNECTOR_ID));
        ObjectNode reply = Sqoop2Replies.all(ids.stream()
                .map(id -> FormOwner.CONNECTOR.describe(Sqoop2Replies.object()
                        .put("id", id)
                        .put("name", "generic-jdbc-connector")
                        .put("class", "org.apache.sqoop.connector.jdbc.GenericJdbcConnector")
                        .put("version", VERSION))));
        reply.putObject("resources-connector")
                .set(Long.toString(Sqoop2Replies.CONNECTOR_ID), FormOwner.CONNECTOR.labels());
        return reply;
    }

    static JsonNode framework() {
        return FormOwner.FRAMEWORK
                .describe(Sqoop2Replies.object().put("id", 1).put("framework-version", "1"))
                .set("resources", FormOwner.FRAMEWORK.labels());
    }

    static long requireConnector(long id) {
        if (id != Sqoop2Replies.CONNECTOR_ID) {
            throw new HttpException(404, "there is no connector " + id + ". The generic JDBC connector is number 1");
        }
        return id;
    }
}
