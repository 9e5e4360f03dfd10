package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.sqoop.options.GenericArgumentsApplier;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.JdbcDriverProperties;
import dev.ladle.sqoop.options.LocalPathResolver;
import dev.ladle.sqoop.options.PasswordResolver;
import dev.ladle.sqoop.saved.SavedJobManager;
import dev.ladle.sqoop.saved.SqoopJobProperties;
import dev.ladle.sqoop.tables.TableStatusText;
import dev.ladle.sqoop.tables.TablesFile;
import java.util.List;
import java.util.Optional;

/** {@code metastore}, and all of {@code job} but {@code --exec} and {@code --update}. */
final class SavedJobTool {

    private final ToolInvocation call;
    private final SqoopCommand command;
    private final SavedJobManager saved;

    SavedJobTool(ToolInvocation call) {
        this.call = call;
        this.command = call.command();
        this.saved = new SavedJobManager(call.workplace());
    }

    void manage() {
        if (command.has(Flag.CREATE)) {
            create(call.jobName(Flag.CREATE));
        } else if (command.has(Flag.SHOW)) {
            show(call.jobName(Flag.SHOW));
        } else if (command.has(Flag.DELETE)) {
            delete(call.jobName(Flag.DELETE));
        } else {
            List<String> names = saved.names(call.jobGroup());
            call.console().println("Available jobs:");
            names.forEach(name -> call.console().println("  " + name));
        }
    }

    void metastore() {
        call.console()
                .println("Ladle needs no metastore server, so there is none to "
                        + (command.has(Flag.SHUTDOWN) ? "stop." : "start."));
        call.console()
                .println("Saved jobs are in " + call.workplace().jobs().location()
                        + ". Each --meta-connect URL names a group of them.");
    }

    private void create(SavedJobName name) {
        SqoopCommand given = ToolInvocation.parse(command.trailing(), call.workplace());
        ConnectorRegistry connectors = GenericArgumentsApplier.connectors(given.generic(), call.workplace());
        SqoopFlagRules.check(given, connectors).forEach(call.workplace().monitor()::warn);
        SqoopCommand job = withFilesRead(given, call);
        Workplace workplace = call.running(job, call.tracking()).workplace();
        boolean record = SavedJobManager.recordsPasswords(workplace.settings());
        if (record || !job.has(Flag.P)) {
            // This also finds a wrong file or alias now, and not on the first night.
            Optional<String> password = new PasswordResolver(workplace, call.console()).of(job);
            job = job.has(Flag.P) ? job.without(Flag.P).with(Flag.PASSWORD, password.orElseThrow()) : job;
        }
        ToolInvocation saving = call.running(job, call.tracking());
        // This finds a wrong line now, and not on the first night.
        TablesFile.of(saving);
        SqoopCommand complete = connectors
                .handling(job)
                .filter(any -> record)
                .map(connector -> connector.withPasswords(saving))
                .orElse(job);
        IdempotentJobStoreChange.change(call, "the saved " + name.key(), () -> store(name, complete, record));
        call.audit("create", name, "");
    }

    /**
     * The command to save, with the {@code job} command's own generic arguments, and with the contents of its settings files in
     * place of their names. Sqoop reads these files when the job is made; a workflow that runs it later does not have them.
     */
    static SqoopCommand withFilesRead(SqoopCommand given, ToolInvocation call) {
        LocalPathResolver files = call.localFiles();
        SqoopCommand job = given.withGeneric(
                GenericArgumentsApplier.inlined(call.command().generic().with(given.generic()), files));
        return job.has(Flag.CONNECTION_PARAM_FILE)
                ? job.without(Flag.CONNECTION_PARAM_FILE)
                        .with(Flag.CONNECTION_PARAMS, JdbcDriverProperties.spell(JdbcDriverProperties.of(given, files)))
                : job;
    }

    /** Refuses a job that would fail on its first night, or succeed without doing anything. */
    static void requireRunnable(SqoopCommand job, Workplace workplace) {
        if (job.has(Flag.HELP)) {
            throw new LadleException("A job with " + Flag.HELP + " would only print its help. 'sqoop help " + job.tool()
                    + "' lists the flags");
        }
        if (job.has(Flag.DRY_RUN) && job.runs(Tool.IMPORT_ALL_TABLES)) {
            throw new LadleException("A job with " + Flag.DRY_RUN + " would import nothing. Give it to one run instead:"
                    + " job --exec NAME -- " + Flag.DRY_RUN);
        }
        job.text(Flag.CONNECTION).ifPresent(new NamedConnectionStore(workplace)::get);
        job.text(Flag.TARGET_CONNECTION).ifPresent(new NamedConnectionStore(workplace)::get);
    }

    private void store(SavedJobName name, SqoopCommand job, boolean recordPassword) {
        requireRunnable(job, call.workplace());
        if (!saved.create(name, job, recordPassword)) {
            throw new LadleException("There is already a job " + name.name() + " in " + saved.place(name.group())
                    + ". 'sqoop job --update' changes it; 'sqoop job --delete' removes it, with its last value");
        }
    }

    private void delete(SavedJobName name) {
        SavedJobExecTool job = new SavedJobExecTool(call, name);
        if (job.exists()) {
            LogSubscriptionManager subscription = new LogSubscriptionManager(call.workplace(), name.key());
            subscription.end(() -> subscription.unsubscribe(job.resolved()), false);
        }
        IdempotentJobStoreChange.change(call, "the saved " + name.key(), () -> saved.delete(name));
        call.audit("delete", name, "");
    }

    private void show(SavedJobName name) {
        SqoopCommand job = saved.get(name);
        call.console().println("Job: " + name.name());
        call.console().println("Tool: " + job.tool());
        call.console().println("Options:");
        call.console().println("-".repeat(28));
        SqoopJobProperties.show(ImportFlags.startingAt(job, saved.lastValue(name, job)))
                .forEach((property, value) -> call.console().println(property + " = " + value));
        call.workplace().jobs().tables().find(name.key()).ifPresent(tables -> {
            call.console().println("Tables:");
            call.console().println("-".repeat(28));
            TableStatusText.properties(tables, call.workplace().clock().instant())
                    .forEach(call.console()::println);
        });
    }
}
