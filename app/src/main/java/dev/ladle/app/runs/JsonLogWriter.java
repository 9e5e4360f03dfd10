package dev.ladle.app.runs;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.runs.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;

/** Streams logs as a JSON list with one object for each attempt, since a coordinator's would not fit into memory. */
final class JsonLogWriter implements RunLogReader.Lines {
    private final PrintWriter out;
    private final JsonGenerator json;
    private boolean inAttempt;

    private interface Write {
        void run() throws IOException;
    }

    JsonLogWriter(PrintWriter out) throws IOException {
        this.out = out;
        this.json = new JsonFactory().createGenerator(out).useDefaultPrettyPrinter();
        json.writeStartArray();
    }

    @Override
    public void attempt(Run run, Step step) {
        unchecked(() -> {
            endAttempt();
            json.writeStartObject();
            json.writeStringField("run", run.id());
            json.writeStringField("step", step.name());
            json.writeNumberField("attempt", step.attempt());
            json.writeStringField("status", step.status());
            json.writeArrayFieldStart("lines");
            inAttempt = true;
        });
    }

    @Override
    public void line(String line) {
        unchecked(() -> json.writeString(line));
    }

    /** Not called after a failure, so that a part of the logs does not pass for the whole. */
    void finish() throws IOException {
        endAttempt();
        json.writeEndArray();
        json.flush();
        out.println();
    }

    private void endAttempt() throws IOException {
        if (inAttempt) {
            json.writeEndArray();
            json.writeEndObject();
        }
    }

    private static void unchecked(Write write) {
        try {
            write.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
