package dev.ladle.app.sqoop2.forms;

import static dev.ladle.app.http.JsonReplies.object;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.engine.error.LadleException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The errors and warnings of one request. Each form and input shows only the first of its most severe ones. */
public final class Sqoop2FormValidation {
    private final String firstForm;
    private final List<Message> messages = new ArrayList<>();

    private enum Status {
        FINE,
        ACCEPTABLE,
        UNACCEPTABLE
    }

    private record Message(Sqoop2FormCategory part, String place, Status status, String text) {}

    Sqoop2FormValidation(Sqoop2FormCatalog forms) {
        this.firstForm = forms.inputs().get(0).form();
    }

    public boolean acceptable() {
        return messages.stream().noneMatch(message -> message.status() == Status.UNACCEPTABLE);
    }

    /** Runs work unless something is already refused. Its failure belongs to no input, so the first form shows it. */
    public void proceed(Runnable work) {
        if (acceptable()) {
            attempt(Sqoop2FormCategory.CONNECTOR, firstForm, work);
        }
    }

    public ObjectNode json() {
        ObjectNode json = object();
        for (Sqoop2FormCategory part : Sqoop2FormCategory.values()) {
            List<Message> worstFirst = messages.stream()
                    .filter(message -> message.part() == part)
                    .sorted(Comparator.comparing(Message::status).reversed())
                    .toList();
            Status status =
                    worstFirst.isEmpty() ? Status.FINE : worstFirst.get(0).status();
            ObjectNode shown =
                    json.putObject(part.key()).put("status", status.name()).putObject("messages");
            worstFirst.forEach(message -> shown.putIfAbsent(
                    message.place(),
                    json.objectNode().put("status", message.status().name()).put("message", message.text())));
        }
        return json;
    }

    void check(Sqoop2FormInput input, Runnable check) {
        attempt(input.part(), input.key(), check);
    }

    void refuseIf(boolean wrong, Sqoop2FormInput input, String text) {
        if (wrong) {
            refuse(input, text);
        }
    }

    void refuse(Sqoop2FormInput input, String text) {
        messages.add(new Message(input.part(), input.key(), Status.UNACCEPTABLE, text));
    }

    void warn(Sqoop2FormInput input, String text) {
        messages.add(new Message(input.part(), input.key(), Status.ACCEPTABLE, text));
    }

    void warnOfAll(String text) {
        messages.add(new Message(Sqoop2FormCategory.CONNECTOR, firstForm, Status.ACCEPTABLE, text));
    }

    private void attempt(Sqoop2FormCategory part, String place, Runnable work) {
        try {
            work.run();
        } catch (LadleException e) {
            messages.add(new Message(part, place, Status.UNACCEPTABLE, String.valueOf(e.getMessage())));
        }
    }
}
