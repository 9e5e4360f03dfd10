package dev.ladle.app.console;

import dev.ladle.app.access.Caller;
import dev.ladle.app.access.Redactor;
import dev.ladle.app.console.activity.ActivityView;
import dev.ladle.app.console.changes.Changes;
import dev.ladle.app.console.coordinator.CoordinatorPage;
import dev.ladle.app.console.definition.DefinitionView;
import dev.ladle.app.console.jobs.JobPages;
import dev.ladle.app.console.login.LoginDoor;
import dev.ladle.app.console.logs.LogPage;
import dev.ladle.app.console.overview.OverviewPage;
import dev.ladle.app.console.page.Address;
import dev.ladle.app.console.page.Assets;
import dev.ladle.app.console.page.Format;
import dev.ladle.app.console.page.Parameters;
import dev.ladle.app.console.page.Redirects;
import dev.ladle.app.console.page.Templates;
import dev.ladle.app.console.page.View;
import dev.ladle.app.console.runs.RunsPage;
import dev.ladle.app.console.schedules.SchedulesPage;
import dev.ladle.app.console.summary.Headers;
import dev.ladle.app.console.summary.Summaries;
import dev.ladle.app.console.workflow.WorkflowPage;
import dev.ladle.app.control.Services;
import dev.ladle.app.http.Refusal;
import dev.ladle.app.http.Routes;
import dev.ladle.engine.inspection.Inspector;
import dev.ladle.metastore.access.Role;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.runs.Run;
import io.javalin.http.HandlerType;
import java.time.Clock;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Puts the console's pages and changes at their addresses. */
public final class Console {

    private final Services services;
    private final Inspector inspector;
    private final Clock clock;
    private final Templates templates = new Templates();
    private final LoginDoor door;
    private final Routes routes;

    private Console(Services services) {
        this.services = services;
        this.inspector = services.ladle().inspector();
        this.clock = services.ladle().installation().clock();
        this.door = new LoginDoor(services.tokens(), templates, clock);
        this.routes = new Routes(door);
    }

    public static Routes routes(Services services) {
        Console console = new Console(services);
        console.addEntrance();
        console.addPages();
        console.addChanges();
        return console.routes;
    }

    private void addEntrance() {
        Assets.all().forEach(asset -> routes.open(HandlerType.GET, asset.path(), asset::serve));
        routes.open(HandlerType.GET, "/login", door::showLogin)
                .open(HandlerType.POST, "/login", door::logIn)
                .add(HandlerType.POST, "/logout", Role.READER, (context, caller) -> door.logOut(context));
    }

    private void addPages() {
        JobStore jobs = services.ladle().installation().jobs();
        Summaries summaries = new Summaries(inspector, services.background()::rows);
        Headers headers = new Headers(inspector, services.audit());
        OverviewPage overview = new OverviewPage(inspector, summaries, jobs.commits(), clock);
        RunsPage runs = new RunsPage(inspector.runs(), summaries);
        SchedulesPage schedules = new SchedulesPage(inspector, headers);
        WorkflowPage workflow = new WorkflowPage(inspector, headers, services.background()::rows, clock);
        CoordinatorPage coordinator = new CoordinatorPage(inspector, headers, clock);
        LogPage log = new LogPage(inspector);
        JobPages jobPages = new JobPages(jobs);

        page("/", context -> overview.view(query(context)));
        page("/runs", context -> runs.view(query(context)));
        page("/runs/{id}", context -> {
            Run run = run(context);
            return switch (run.kind()) {
                case WORKFLOW -> workflow.view(run, query(context));
                case COORDINATOR -> coordinator.view(run, query(context));
                case BUNDLE -> schedules.bundle(run, query(context));
            };
        });
        page("/runs/{id}/log", context -> log.view(run(context), query(context)));
        routes.read(
                "/runs/{id}/log/whole",
                (context, caller) -> log.download(run(context), query(context), redactor(caller), context));
        page("/runs/{id}/definition", (context, caller) -> {
            Run run = run(context);
            return DefinitionView.of(run, redactor(caller).describe(run));
        });
        page("/schedules", context -> schedules.view(query(context)));
        page("/jobs", context -> jobPages.list(query(context)));
        page("/job", (context, caller) -> jobPages.one(query(context), caller));
        page("/activity", context -> ActivityView.of(services.audit()));
    }

    private void addChanges() {
        Changes changes = new Changes(services.control());
        Map.<String, Changes.Change>of(
                        "rerun", changes::rerun,
                        "kill", changes::kill,
                        "suspend", changes::suspend,
                        "resume", changes::resume,
                        "start", changes::start)
                .forEach((verb, change) -> routes.change(HandlerType.POST, "/runs/{id}/" + verb, (context, caller) -> {
                    door.requireFormKey(context);
                    Run run = run(context);
                    Parameters form = new Parameters(context.formParamMap());
                    door.leaveNotice(context, change.make(caller, run, form));
                    Redirects.within(context, form.text("back"), Address.run(run.id()));
                }));
    }

    private void page(String path, Function<io.javalin.http.Context, View> page) {
        page(path, (context, caller) -> page.apply(context));
    }

    private void page(String path, BiFunction<io.javalin.http.Context, Caller, View> page) {
        routes.read(path, (context, caller) -> {
            View view = page.apply(context, caller);
            templates.render(context, door.visit(context, caller, redactor(caller)), view);
        });
    }

    private Redactor redactor(Caller caller) {
        return new Redactor(services.ladle(), caller);
    }

    private Run run(io.javalin.http.Context context) {
        String id = context.pathParam("id");
        return inspector
                .runs()
                .find(id)
                .orElseThrow(() -> new Refusal(
                        404, "There is no run " + Format.shortened(id, 60) + ". Old runs are purged with their logs."));
    }

    private static Parameters query(io.javalin.http.Context context) {
        return new Parameters(context.queryParamMap());
    }
}
