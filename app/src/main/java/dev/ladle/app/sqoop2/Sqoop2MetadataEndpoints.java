package dev.ladle.app.sqoop2;

import static dev.ladle.app.http.JsonReplies.listOf;
import static dev.ladle.app.http.JsonReplies.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.sqoop2.forms.Sqoop2FormCategory;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory;
import java.util.List;

/** The server's version, connector and forms. It has one connector, under the name and number that Sqoop 2's had. */
final class Sqoop2MetadataEndpoints {
    static final long CONNECTOR_ID = 1;

    private static final String VERSION = "1.99.3";

    private Sqoop2MetadataEndpoints() {}

    static JsonNode version() {
        ObjectNode version = object().put("version", VERSION)
                .put(
                        "revision",
                        "Ladle " + Sqoop2MetadataEndpoints.class.getPackage().getImplementationVersion());
        List.of("date", "user", "url").forEach(unknown -> version.put(unknown, ""));
        version.putArray("protocols").add("1");
        return version;
    }

    static JsonNode connector(Sqoop2Request call) {
        List<Long> ids = call.chosen(Sqoop2MetadataEndpoints::requireConnector, () -> List.of(CONNECTOR_ID));
        ObjectNode reply = listOf(
                "all",
                ids.stream()
                        .map(id -> Sqoop2FormCategory.CONNECTOR.describe(object().put("id", id)
                                .put("name", "generic-jdbc-connector")
                                .put("class", "org.apache.sqoop.connector.jdbc.GenericJdbcConnector")
                                .put("version", VERSION))));
        reply.putObject("resources-connector").set(Long.toString(CONNECTOR_ID), Sqoop2FormCategory.CONNECTOR.labels());
        return reply;
    }

    static JsonNode framework() {
        return Sqoop2FormCategory.FRAMEWORK
                .describe(object().put("id", 1).put("framework-version", "1"))
                .set("resources", Sqoop2FormCategory.FRAMEWORK.labels());
    }

    /** A connection or job of the connector, without its forms. */
    static ObjectNode registered(String name, Sqoop2IdAndHistory registration) {
        return object().put("id", registration.id())
                .put("name", name)
                .put("enabled", registration.enabled())
                .put("creation-user", registration.created().user())
                .put("creation-date", registration.created().time().toEpochMilli())
                .put("update-user", registration.updated().user())
                .put("update-date", registration.updated().time().toEpochMilli())
                .put("connector-id", CONNECTOR_ID);
    }

    static long requireConnector(long id) {
        if (id != CONNECTOR_ID) {
            throw new HttpException(404, "there is no connector " + id + ". The generic JDBC connector is number 1");
        }
        return id;
    }
}
