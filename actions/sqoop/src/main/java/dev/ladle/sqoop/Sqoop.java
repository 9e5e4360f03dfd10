package dev.ladle.sqoop;

import dev.ladle.connector.Argument;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.action.SqoopAction;
import dev.ladle.sqoop.arguments.OptionsFileExpander;
import dev.ladle.sqoop.options.LocalPathResolver;
import dev.ladle.sqoop.options.UserConsole;
import dev.ladle.sqoop.tools.NamedImport;
import dev.ladle.sqoop.tools.ToolDispatcher;
import dev.ladle.sqoop.tools.ToolInvocation;
import dev.ladle.sqoop.tools.VerifiedTable;
import dev.ladle.sqoop.tools.VerifyTool;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.load.AbandonedExportRegistry;
import dev.ladle.transfer.pipeline.Compactor;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.work.UserErrors;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs Sqoop command lines. */
public final class Sqoop {
    private final Workplace workplace;
    private final UserConsole console;

    public Sqoop(Workplace workplace, UserConsole console) {
        this.workplace = workplace;
        this.console = console;
    }

    /**
     * Runs one command line.
     *
     * @param arguments what follows {@code sqoop}, starting with the tool's name
     * @throws LadleException for every error that a user can fix
     */
    public void run(List<String> arguments) {
        ToolDispatcher.run(call(withOptionsFiles(Argument.numbered(arguments))));
    }

    /** As {@link #run}, for arguments that a program has made: no options file is read. */
    public ActionResult runExactly(List<String> arguments) {
        return ToolDispatcher.run(call(Argument.numbered(arguments)));
    }

    /**
     * Compares the destination of an import with its source.
     *
     * @param arguments what would follow {@code sqoop job --exec}. A cursor's name may stand in place of the job's
     * @param action the workflow's action whose cursor that is. The workplace must be that action's
     * @param listed the most keys to list for each kind of difference
     * @param repair whether first to import the rows that are new or missing
     */
    public List<VerifiedTable> verify(
            List<String> arguments, Optional<ActionContext> action, int listed, boolean repair) {
        return UserErrors.explained(() -> new VerifyTool(find(arguments, action), listed).run(repair));
    }

    /**
     * Joins small files.
     *
     * @param arguments what would follow {@code sqoop compact}
     */
    public List<Compactor.Result> compact(List<String> arguments) {
        return ToolDispatcher.compact(call(words(List.of("compact"), arguments)));
    }

    /** The ids of the exports whose process is gone, and whose transaction may not have ended. */
    public List<String> openExports() {
        TransferEnvironment environment = TransferEnvironment.of(workplace, CommitLog.commandOrigin());
        return UserErrors.explained(() -> new AbandonedExportRegistry(environment).list());
    }

    /**
     * Ends the transaction of one of the {@link #openExports}, as the next export to its table would.
     *
     * @param login {@code --connect} and the flags that go with it
     */
    public void settleExport(String commit, List<String> login) {
        if (!openExports().contains(commit)) {
            throw new LadleException("commit " + commit + " is no export whose process is gone, so it takes no login");
        }
        // Only the login counts, and list-tables is the tool that takes nothing else.
        ToolDispatcher.settleExport(call(withOptionsFiles(words(List.of("list-tables"), login))), commit);
    }

    NamedImport find(List<String> arguments, Optional<ActionContext> action) {
        return NamedImport.find(
                call(words(List.of("job", "--exec"), arguments)),
                action.map(context -> SqoopAction.call(context).command()));
    }

    private ToolInvocation call(List<Argument> words) {
        return ToolInvocation.of(words, workplace, console, Optional.empty());
    }

    private List<Argument> withOptionsFiles(List<Argument> words) {
        return OptionsFileExpander.expand(words, new LocalPathResolver(workplace)::forReading);
    }

    private static List<Argument> words(List<String> start, List<String> rest) {
        return Argument.numbered(Stream.concat(start.stream(), rest.stream()).toList());
    }
}
