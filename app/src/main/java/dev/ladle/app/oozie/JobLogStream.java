package dev.ladle.app.oozie;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.app.access.RunRedactor;
import dev.ladle.app.control.ServerServices;
import dev.ladle.app.oozie.OozieJobLookup.Target;
import dev.ladle.app.runs.RunLogReader;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.engine.Engine;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.AuditStore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A job's logs as text. They are streamed, since a coordinator's hold those of all its workflows. */
final class JobLogStream {
    private static final int MOST_AUDIT_ENTRIES = 10_000;

    private final Engine ladle;
    private final AuditStore audit;
    private final OozieJobLookup jobs;

    JobLogStream(ServerServices services, OozieJobLookup jobs) {
        this.ladle = services.ladle();
        this.audit = services.audit();
        this.jobs = jobs;
    }

    void send(OozieRequest call, Target target, LogFilter filter) {
        Optional<List<String>> wanted = steps(call, target);
        PrintWriter out = new PrintWriter(
                call.context().contentType("text/plain; charset=utf-8").outputStream(), false, UTF_8);
        RunLogReader log =
                new RunLogReader(ladle, new RunRedactor(ladle, call.caller())::redact, filter.before(out::println));
        wanted.ifPresentOrElse(
                names -> names.forEach(name -> log.print(target.run(), name)), () -> log.print(target.run()));

        out.flush();
    }

    void sendAudit(OozieRequest call, Run run) {
        List<AuditEntry> entries = new ArrayList<>(audit.of(run.id(), MOST_AUDIT_ENTRIES));
        Collections.reverse(entries);
        call.reply(entries.stream()
                .map(entry -> String.join(
                        " ",
                        TerminalFormat.time(entry.time()),
                        entry.caller(),
                        entry.action(),
                        entry.subject(),
                        entry.detail()))
                .map(line -> TerminalFormat.printable(line).replace('\n', ' ').strip() + "\n")
                .collect(Collectors.joining()));
    }

    /** Empty for the whole run. */
    private Optional<List<String>> steps(OozieRequest call, Target target) {
        if (target.part().isPresent()) {
            return Optional.of(List.of(
                    target.run().kind() == RunKind.WORKFLOW
                            ? jobs.attempts(target).get(0).node()
                            : Integer.toString(jobs.instances(target).get(0).number())));
        }
        return call.text("scope")
                .map(scope -> ladle.scheduleChanges().chosen(target.run(), call.scope()).stream()
                        .map(instance -> Integer.toString(instance.number()))
                        .toList());
    }
}
