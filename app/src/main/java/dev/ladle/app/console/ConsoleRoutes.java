package dev.ladle.app.console;

import dev.ladle.app.access.Caller;
import dev.ladle.app.access.RunRedactor;
import dev.ladle.app.console.activity.ActivityView;
import dev.ladle.app.console.changes.FormActions;
import dev.ladle.app.console.coordinator.CoordinatorPage;
import dev.ladle.app.console.definition.DefinitionView;
import dev.ladle.app.console.jobs.JobPages;
import dev.ladle.app.console.login.CookieAuthenticator;
import dev.ladle.app.console.logs.LogPage;
import dev.ladle.app.console.overview.OverviewPage;
import dev.ladle.app.console.page.DisplayFormat;
import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.PageView;
import dev.ladle.app.console.page.Redirects;
import dev.ladle.app.console.page.RequestParameters;
import dev.ladle.app.console.page.StaticAssets;
import dev.ladle.app.console.page.Templates;
import dev.ladle.app.console.runs.RunsPage;
import dev.ladle.app.console.schedules.SchedulesPage;
import dev.ladle.app.console.summary.RunHeaderFactory;
import dev.ladle.app.console.summary.RunLineFactory;
import dev.ladle.app.console.workflow.WorkflowPage;
import dev.ladle.app.control.ServerServices;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.http.RouteRegistry;
import dev.ladle.engine.RunInspector;
import dev.ladle.metastore.access.Role;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.runs.Run;
import io.javalin.http.HandlerType;
import java.time.Clock;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Puts the console's pages and changes at their addresses. */
public final class ConsoleRoutes {

    private final ServerServices services;
    private final RunInspector inspector;
    private final Clock clock;
    private final Templates templates = new Templates();
    private final CookieAuthenticator door;
    private final RouteRegistry routes;

    private ConsoleRoutes(ServerServices services) {
        this.services = services;
        this.inspector = services.ladle().inspector();
        this.clock = services.ladle().installation().clock();
        this.door = new CookieAuthenticator(services.tokens(), templates, clock);
        this.routes = new RouteRegistry(door);
    }

    public static RouteRegistry routes(ServerServices services) {
        ConsoleRoutes console = new ConsoleRoutes(services);
        console.addEntrance();
        console.addPages();
        console.addChanges();
        return console.routes;
    }

    private void addEntrance() {
        StaticAssets.all().forEach(asset -> routes.open(HandlerType.GET, asset.path(), asset::serve));
        routes.open(HandlerType.GET, "/login", door::showLogin)
                .open(HandlerType.POST, "/login", door::logIn)
                .add(HandlerType.POST, "/logout", Role.READER, (context, caller) -> door.logOut(context));
    }

    private void addPages() {
        JobStore jobs = services.ladle().installation().jobs();
        RunLineFactory summaries = new RunLineFactory(inspector, services.background()::rows);
        RunHeaderFactory headers = new RunHeaderFactory(inspector, services.audit());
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
        FormActions changes = new FormActions(services.control());
        Map.<String, FormActions.Change>of(
                        "rerun", changes::rerun,
                        "kill", changes::kill,
                        "suspend", changes::suspend,
                        "resume", changes::resume,
                        "start", changes::start)
                .forEach((verb, change) -> routes.change(HandlerType.POST, "/runs/{id}/" + verb, (context, caller) -> {
                    door.requireFormKey(context);
                    Run run = run(context);
                    RequestParameters form = new RequestParameters(context.formParamMap());
                    door.leaveNotice(context, change.make(caller, run, form));
                    Redirects.within(context, form.text("back"), PageLink.run(run.id()));
                }));
    }

    private void page(String path, Function<io.javalin.http.Context, PageView> page) {
        page(path, (context, caller) -> page.apply(context));
    }

    private void page(String path, BiFunction<io.javalin.http.Context, Caller, PageView> page) {
        routes.read(path, (context, caller) -> {
            PageView view = page.apply(context, caller);
            templates.render(context, door.visit(context, caller, redactor(caller)), view);
        });
    }

    private RunRedactor redactor(Caller caller) {
        return new RunRedactor(services.ladle(), caller);
    }

    private Run run(io.javalin.http.Context context) {
        String id = context.pathParam("id");
        return inspector
                .runs()
                .find(id)
                .orElseThrow(() -> new HttpException(
                        404,
                        "There is no run " + DisplayFormat.shortened(id, 60)
                                + ". Old runs are purged with their logs."));
    }

    private static RequestParameters query(io.javalin.http.Context context) {
        return new RequestParameters(context.queryParamMap());
    }
}
