package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.http.Refusal;
import dev.ladle.app.sqoop2.forms.ConnectionForm;
import dev.ladle.sqoop.connections.Connections;
import dev.ladle.sqoop.connections.NamedConnection;
import java.util.Optional;

/** The calls below {@code v1/connection}. */
final class ConnectionCalls implements Resource {
    private final Call call;
    private final Connections connections;

    ConnectionCalls(Call call) {
        this.call = call;
        this.connections = new Connections(call.workplace());
    }

    NamedConnection get(long id) {
        return connections.all().stream()
                .filter(connection -> connection.id() == id)
                .findFirst()
                .orElseThrow(() -> new Refusal(404, "there is no connection " + id));
    }

    @Override
    public JsonNode read() {
        return Replies.all(call.chosen(this::get, connections::all).stream()
                .map(connection -> ConnectionForm.write(
                        call.caller().mayChange()
                                ? connection.access()
                                : connection.access().restricted(),
                        Replies.registered(connection.name(), connection.registration()))));
    }

    @Override
    public JsonNode create() {
        JsonNode sent = call.sent();
        Descriptions.requireConnector(sent.path("connector-id").asLong(Replies.CONNECTOR_ID));
        ConnectionForm form =
                new ConnectionForm(sent, Optional.empty(), call.transfers().site());
        ObjectNode reply = Replies.object();
        form.verdict().proceed(() -> {
            NamedConnection created = connections.create(Call.nameOf(sent), form.access(), call.stamp());
            reply.put("id", created.id());
            record("create", created);
        });
        return reply.setAll(form.verdict().json());
    }

    @Override
    public JsonNode update() {
        JsonNode sent = call.sent();
        NamedConnection before = get(call.id());
        ConnectionForm form = new ConnectionForm(
                sent, Optional.of(before.access()), call.transfers().site());
        form.verdict().proceed(() -> {
            NamedConnection after = new NamedConnection(
                    Call.nameOf(sent).orElse(before.name()),
                    before.registration().updated(call.stamp()),
                    form.access());
            connections.replace(before, after);
            record("update", after);
        });
        return form.verdict().json();
    }

    @Override
    public JsonNode enable(boolean on) {
        NamedConnection before = get(call.id());
        connections.replace(
                before, before.with(before.registration().updated(call.stamp()).enabled(on)));
        record(on ? "enable" : "disable", before);
        return Replies.object();
    }

    @Override
    public JsonNode delete() {
        NamedConnection connection = get(call.id());
        connections.delete(connection.name());
        record("delete", connection);
        return Replies.object();
    }

    private void record(String action, NamedConnection connection) {
        call.record(action, "connection " + connection.name());
    }
}
