package dev.ladle.engine.hcatalog;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.PathResolutionContext;
import dev.ladle.engine.run.DaemonThreadFactory;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.workplace.AttemptScopedResources;
import dev.ladle.engine.workplace.DefaultActionWorkplace;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.schema.text.HCatalogUri;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Asks Hive on behalf of a coordinator or an expression, for one thread. It connects at its first question, and serves
 * one round of them. No kill reaches such a question, so each has a time limit. After one has failed the rest fail at
 * once, and a silent Hive costs a round that time only once.
 */
public final class HCatalogClient implements AutoCloseable {
    private static final String TIMEOUT = "ladle.hive.lookup.timeout.seconds";
    private static final int DEFAULT_TIMEOUT_SECONDS = 60;
    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, DaemonThreadFactory.daemons("ladle-hcatalog-timer"));

    static {
        // A search asks thousands of questions that are answered at once.
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private final SharedInstallationServices installation;
    private final Settings settings;
    private final AttemptScopedResources resources;
    private @Nullable DefaultActionWorkplace workplace;
    private HCatalogConnector.@Nullable Session session;
    private @Nullable LadleException unreachable;

    public HCatalogClient(
            SharedInstallationServices installation,
            Settings settings,
            PathResolutionContext scope,
            SecretMasker masker) {
        this.installation = installation;
        this.settings = settings;
        this.resources = AttemptScopedResources.forLookups(scope, Path.of(scope.directory()), masker);
    }

    /** Drops a table or its partitions for an action, which can be killed and so has no time limit. */
    public static void drop(String uri, Workplace workplace) {
        HCatalogUri target = parse(uri);
        try (HCatalogConnector.Session hive = connector().connect(workplace)) {
            hive.drop(target);
        }
    }

    public static HCatalogUri parse(String uri) {
        try {
            return HCatalogUri.parse(uri).normalized();
        } catch (IllegalArgumentException e) {
            throw new LadleException(String.valueOf(e.getMessage()), e);
        }
    }

    /** See {@link HCatalogConnector#requireConfigured}. */
    public void requireConfigured() {
        connector().requireConfigured(workplace());
    }

    public boolean exists(String uri) {
        HCatalogUri target = parse(uri);
        return ask("cannot look for " + uri, hive -> hive.exists(target));
    }

    public void drop(String uri) {
        HCatalogUri target = parse(uri);
        ask("cannot drop " + uri, hive -> {
            hive.drop(target);
            return true;
        });
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
        }
        if (workplace != null) {
            workplace.close();
        }
    }

    private boolean ask(String failure, Function<HCatalogConnector.Session, Boolean> question) {
        int seconds = settings.number(TIMEOUT, DEFAULT_TIMEOUT_SECONDS, 1, Integer.MAX_VALUE);
        Future<?> timeout = TIMER.schedule(resources.cancellation()::request, seconds, TimeUnit.SECONDS);
        try {
            return question.apply(session());
        } catch (CancellationException e) {
            unreachable = new LadleException(
                    resources.cancellation().requested()
                            ? "Hive gave no answer in " + seconds + " s. If it is only slow, raise " + TIMEOUT
                            : "Ladle is stopping");
            throw new LadleException(failure + ": " + unreachable.getMessage(), e);
        } catch (LadleException e) {
            throw new LadleException(failure + ": " + FailureMessages.message(e), e);
        } finally {
            timeout.cancel(false);
        }
    }

    private HCatalogConnector.Session session() {
        if (unreachable != null) {
            throw unreachable;
        }
        try {
            session = session != null ? session : connector().connect(workplace());
            return session;
        } catch (LadleException e) {
            unreachable = e;
            throw e;
        }
    }

    private Workplace workplace() {
        workplace = workplace != null
                ? workplace
                : new DefaultActionWorkplace(installation, resources, settings, List.of());
        return workplace;
    }

    private static HCatalogConnector connector() {
        return ServiceLoader.load(HCatalogConnector.class, HCatalogConnector.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new LadleException("hcat:// URIs need dev.ladle:ladle-hive on the class path"));
    }
}
