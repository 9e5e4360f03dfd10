package dev.ladle.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.app.access.RunDetailsRedactor;
import dev.ladle.app.console.PageTemplates.PageView;
import dev.ladle.app.http.HttpException;
import dev.ladle.engine.RunInspector;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import io.javalin.http.Context;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileReader;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Serves logs. A file is found through the run's stored attempt, never through text from the address. */
public record LogPage(RunInspector inspector) {

    static final int PAGE_BYTES = 256 * 1024;
    static final int PAGE_LINES = 2000;

    public LogView view(Run run, RequestParameters query) {
        NodeAttempt attempt = attempt(run, query);
        long before = query.number("before").orElse(Long.MAX_VALUE);
        return new LogView(
                run, attempt, LogExcerpt.read(inspector.log(run.id(), attempt), before, PAGE_BYTES, PAGE_LINES));
    }

    /** Streams the file. */
    public void download(Run run, RequestParameters query, RunDetailsRedactor redactor, Context context)
            throws IOException {
        NodeAttempt attempt = attempt(run, query);
        Path file = inspector.log(run.id(), attempt);
        String name = (run.id() + "." + attempt.node() + "." + attempt.number()).replaceAll("[^\\w.-]", "_");
        context.contentType("text/plain; charset=utf-8")
                .header("Content-Disposition", "attachment; filename=\"" + name + ".log\"");
        if (Files.exists(file)) {
            Writer out = new BufferedWriter(new OutputStreamWriter(context.outputStream(), UTF_8));
            try (BufferedReader log = new BufferedReader(new FileReader(file.toFile(), UTF_8))) {
                for (String line = log.readLine(); line != null; line = log.readLine()) {
                    out.write(redactor.redact(run.id(), line) + "\n");
                }
            }
            out.flush();
        }
    }

    private NodeAttempt attempt(Run run, RequestParameters query) {
        String node = query.required("node");
        Optional<Long> number = query.number("attempt");
        return inspector.attempts(run.id()).stream()
                .filter(attempt -> attempt.node().equals(node))
                .filter(attempt ->
                        number.map(wanted -> wanted == attempt.number()).orElse(true))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new HttpException(404, "Run " + run.id() + " has made no such attempt."));
    }

    /** One part of an attempt's log. */
    public record LogView(Run run, NodeAttempt attempt, LogExcerpt excerpt) implements PageView {

        public PageLink address() {
            return PageLink.log(run.id(), attempt.node(), attempt.number());
        }

        public PageLink download() {
            return new PageLink(address().path() + "/whole", address().parameters());
        }

        /** Whether new lines may still appear on this page. */
        public boolean growing() {
            return attempt.outcome().isEmpty() && excerpt.end() == excerpt.size();
        }
    }
}
