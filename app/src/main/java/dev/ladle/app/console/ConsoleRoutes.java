package dev.ladle.app.console;

import dev.ladle.app.access.AuthenticatedCaller;
import dev.ladle.app.access.RunDetailsRedactor;
import dev.ladle.app.console.PageTemplates.PageView;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.http.HttpServerDependencies;
import dev.ladle.app.http.RouteRegistry;
import dev.ladle.engine.RunInspector;
import dev.ladle.engine.run.MaskedRunInputs;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.TokenRole;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.runs.Run;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The routes of the console's pages and forms. */
public final class ConsoleRoutes {

    private final HttpServerDependencies services;
    private final RunInspector inspector;
    private final RunPageHeader.Factory headers;
    private final Clock clock;
    private final PageTemplates templates = new PageTemplates();
    private final CookieAuthenticator authenticator;
    private final RouteRegistry routes;
    private final FormSubmissions forms;

    private ConsoleRoutes(HttpServerDependencies services) {
        this.services = services;
        this.inspector = services.ladle().inspector();
        this.headers = new RunPageHeader.Factory(inspector, services.audit());
        this.clock = services.ladle().installation().clock();
        this.authenticator = new CookieAuthenticator(
                services.tokens(),
                templates,
                clock,
                services.ladle().installation().settings());
        this.routes = new RouteRegistry(authenticator);
        this.forms = new FormSubmissions(routes, authenticator, clock);
    }

    public static RouteRegistry routes(HttpServerDependencies services) {
        ConsoleRoutes console = new ConsoleRoutes(services);
        console.addLogin();
        console.addPages();
        console.addChanges();
        console.addBackfill();
        return console.routes;
    }

    private void addLogin() {
        List.of(StaticAsset.values()).forEach(asset -> routes.open(HandlerType.GET, asset.path(), asset::serve));
        routes.open(HandlerType.GET, "/login", authenticator::showLogin)
                .open(HandlerType.POST, "/login", authenticator::logIn)
                .add(HandlerType.POST, "/logout", TokenRole.READER, (context, caller) -> authenticator.logOut(context));
    }

    private void addPages() {
        JobStore jobs = services.ladle().installation().jobs();
        RunListRow.Factory summaries = new RunListRow.Factory(inspector, services.background()::rows);

        OverviewPage overview = new OverviewPage(inspector, summaries, jobs.commits(), clock);
        RunsPage runs = new RunsPage(inspector.runs(), summaries);
        SchedulesPage schedules = new SchedulesPage(inspector, headers);
        WorkflowPage workflow = new WorkflowPage(inspector, headers, services.background()::rows, clock);
        CoordinatorPage coordinator = new CoordinatorPage(inspector, inspector.instances(), headers, clock);
        LogPage log = new LogPage(inspector);
        SavedJobPages jobPages = new SavedJobPages(jobs);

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
        page("/runs/{id}/log", (context, caller) -> log.view(run(context), query(context), redactor(caller)));
        routes.read(
                "/runs/{id}/log/whole",
                (context, caller) -> log.download(run(context), query(context), redactor(caller), context));
        page("/runs/{id}/definition", (context, caller) -> {
            Run run = run(context);
            return DefinitionView.of(run, redactor(caller).describe(run));
        });
        RerunPage rerun = new RerunPage(inspector, headers);
        page(
                "/runs/{id}/rerun",
                (context, caller) -> rerun.view(run(context), query(context), caller, redactor(caller)));
        page("/schedules", context -> schedules.view(query(context)));
        page("/jobs", context -> jobPages.list(query(context)));
        page("/job", (context, caller) -> jobPages.one(query(context), caller));
        page("/activity", context -> new ActivityView(services.audit().newest(ActivityView.MOST)));
    }

    private void addChanges() {
        RunForms runForms = new RunForms(services.control(), headers);
        OverviewForms overviewForms = new OverviewForms(services.control(), inspector.store());
        forms.add("/acknowledge", (context, caller, form) -> overviewForms.acknowledge(caller, form));
        forms.add("/resolve", (context, caller, form) -> overviewForms.resolve(caller, form));
        RunForms.VERBS.forEach(verb -> forms.add(
                "/runs/{id}/" + verb, (context, caller, form) -> runForms.apply(verb, caller, run(context), form)));
    }

    private void addBackfill() {
        String path = "/runs/{id}/backfill";
        BackfillPage backfill = new BackfillPage(services.ladle().backfills(), services.control(), inspector);
        routes.add(
                HandlerType.GET,
                path,
                TokenRole.OPERATOR,
                (context, caller) -> render(context, caller, backfill.view(run(context), query(context))));
        forms.add(path, (context, caller, form) -> backfill.start(caller, run(context), form));
    }

    private void page(String path, Function<Context, PageView> page) {
        page(path, (context, caller) -> page.apply(context));
    }

    private void page(String path, BiFunction<Context, AuthenticatedCaller, PageView> page) {
        routes.read(path, (context, caller) -> render(context, caller, page.apply(context, caller)));
    }

    private void render(Context context, AuthenticatedCaller caller, PageView view) {
        PageRequestContext visit = authenticator.visit(context, caller, redactor(caller));
        templates.render(context, visit.with(forms.forPage(context, visit.formKey())), view);
    }

    private RunDetailsRedactor redactor(AuthenticatedCaller caller) {
        return new RunDetailsRedactor(services.ladle(), caller);
    }

    private Run run(Context context) {
        String id = context.pathParam("id");
        String missing =
                "There is no run " + DisplayFormat.shortened(id, 60) + ". Old runs are purged with their logs.";
        return inspector.store().find(id).orElseThrow(() -> new HttpException(404, missing));
    }

    private static RequestParameters query(Context context) {
        return new RequestParameters(context.queryParamMap());
    }

    /** The latest changes, newest first. */
    public record ActivityView(List<AuditEntry> entries) implements PageView {

        public static final int MOST = 200;
    }

    /** A run's definition as it was last read, with passwords masked. */
    public record DefinitionView(Run run, String file, List<String> lines, Map<String, String> properties)
            implements PageView {

        public static DefinitionView of(Run run, MaskedRunInputs description) {
            return new DefinitionView(
                    run,
                    description.file(),
                    description.xml().lines().toList(),
                    new TreeMap<>(description.properties()));
        }
    }
}
