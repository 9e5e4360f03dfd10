package dev.ladle.basic.hadoop.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;

/** What the drivers have in common: how they get their settings, wait for a job, and report its end. */
public final class DriverSupport {
    /** Before one of Hadoop's lists of files for a job: the entries to add, each as PATH#NAME on a line of its own. */
    public static final String SHIP = "ladle.ship.";

    /** The setting for a further tag, which marks the one job that does all of an action's work. */
    public static final String MAIN_JOB_TAG = "ladle.main.job.tag";

    /** Stands between a counter's group and its name in the driver's output. */
    public static final String SEPARATOR = "\n";

    private static final int EVENTS_PER_CALL = 1000;
    private static final String TAGS = "mapreduce.job.tags";

    /** An empty value would give way to the site files' when a job's configuration is read again. */
    private static final String MOVED = "(in the job's credentials)";

    private static final String KEY_PROVIDERS = "hadoop.security.credential.provider.path";
    private static final String STORE_KEYS = "^fs\\.(s3a\\.(.*\\.)?(access\\.key|secret\\.key|session\\.token|password)"
            + "|s3a\\..*encryption\\.key|azure\\.account\\.key\\..*)$";

    private DriverSupport() {}

    static void exitWith(Callable<Boolean> work) {
        boolean succeeded = false;
        try {
            logInAsSubmitter();
            succeeded = work.call();
        } catch (Exception | LinkageError e) {
            e.printStackTrace(System.err);
        }
        System.exit(succeeded ? 0 : 1);
    }

    /** Without a ticket Hadoop takes the name of this process's account, which need not be the one that Ladle acts as. */
    private static void logInAsSubmitter() throws IOException {
        UserGroupInformation login = UserGroupInformation.getLoginUser();
        String name = System.getenv("CONTAINER_ID") == null ? null : System.getenv("USER");
        for (Token<? extends TokenIdentifier> token : login.getTokens()) {
            if (name == null && token.decodeIdentifier() instanceof AbstractDelegationTokenIdentifier delegation) {
                name = delegation.getUser().getShortUserName();
            }
        }
        if (name != null && !name.equals(login.getShortUserName())) {
            UserGroupInformation submitter = UserGroupInformation.createRemoteUser(name);
            submitter.addCredentials(login.getCredentials());
            UserGroupInformation.setLoginUser(submitter);
        }
    }

    /** The action's own settings, with those that only this JVM can know. */
    static Configuration actionSettings() throws IOException, URISyntaxException {
        Configuration action = new Configuration(false);
        action.addResource(
                Path.of(System.getProperty("oozie.action.conf.xml")).toUri().toURL());
        for (String list : List.of("tmpjars", "tmpfiles", "tmparchives")) {
            List<String> uris = new ArrayList<>(action.getTrimmedStringCollection(list));
            for (String entry : action.get(SHIP + list, "").lines().toList()) {
                uris.add(uri(entry).toString().replace(",", "%2C"));
            }
            action.unset(SHIP + list);
            if (!uris.isEmpty()) {
                action.set(list, String.join(",", uris));
            }
        }
        String tokens = System.getenv("HADOOP_TOKEN_FILE_LOCATION");
        if (tokens != null) {
            action.set("mapreduce.job.credentials.binary", new File(tokens).getAbsolutePath());
        }
        hideKeys(new Configuration(), action);
        return action;
    }

    /**
     * Moves the keys to object stores into the jobs' credentials, where Hadoop's connectors also look. Any user of a
     * cluster can usually read a job's configuration, and the site files bring Ladle's own keys into every job.
     */
    static void hideKeys(Configuration source, Configuration job) throws IOException {
        Credentials keys = new Credentials();
        for (Map.Entry<String, String> key : source.getValByRegex(STORE_KEYS).entrySet()) {
            if (!key.getValue().equals(MOVED)) {
                keys.addSecretKey(new Text(key.getKey()), key.getValue().getBytes(UTF_8));
                job.set(key.getKey(), MOVED);
                job.set(KEY_PROVIDERS, (source.get(KEY_PROVIDERS, "") + ",user:///").replaceFirst("^,", ""));
            }
        }
        UserGroupInformation.getCurrentUser().addCredentials(keys);
    }

    /** The site files hold the action's settings too, but there the defaults that a tool loads later would win. */
    static JobConf jobSettings() throws IOException, URISyntaxException {
        JobConf job = new JobConf();
        for (Map.Entry<String, String> setting : actionSettings()) {
            job.set(setting.getKey(), setting.getValue());
        }
        return job;
    }

    private static URI uri(String entry) throws URISyntaxException {
        String[] parts = entry.split("#", 2);
        URI file =
                parts[0].contains(":/") ? new org.apache.hadoop.fs.Path(parts[0]).toUri() : new File(parts[0]).toURI();
        return new URI(file.getScheme(), file.getAuthority(), file.getPath(), null, parts.length > 1 ? parts[1] : null);
    }

    /** Lets a later process of Ladle find the job and wait for it, if this JVM ends first. */
    static void tagAsMainJob(Configuration job) {
        String tag = job.get(MAIN_JOB_TAG);
        if (tag != null) {
            job.set(TAGS, job.get(TAGS) + "," + tag);
        }
    }

    /** Waits for a job, and reports its counters or why it failed. */
    static boolean await(Job job) throws IOException, InterruptedException {
        if (!job.monitorAndPrintJob()) {
            printTaskFailure(job);
            return false;
        }
        Properties report = new Properties();
        Counters counters = job.getCounters();
        for (CounterGroup group : counters == null ? new Counters() : counters) {
            for (Counter counter : group) {
                report.setProperty(group.getName() + SEPARATOR + counter.getName(), Long.toString(counter.getValue()));
            }
        }
        report(report);
        return true;
    }

    static void report(Properties counters) throws IOException {
        try (OutputStream out = Files.newOutputStream(Path.of(System.getProperty("oozie.action.output.properties")))) {
            counters.store(out, null);
        }
    }

    /** YARN's own account of a failed job names only the task. A local job has already logged its exception. */
    private static void printTaskFailure(Job job) throws IOException, InterruptedException {
        TaskCompletionEvent last = null;
        TaskCompletionEvent[] events = job.getTaskCompletionEvents(0, EVENTS_PER_CALL);
        for (int seen = events.length; events.length > 0; seen += events.length) {
            for (TaskCompletionEvent event : events) {
                if (event.getStatus().name().endsWith("FAILED")) {
                    last = event;
                }
            }
            events = job.getTaskCompletionEvents(seen, EVENTS_PER_CALL);
        }
        if (last != null) {
            String reasons = String.join("\n", job.getTaskDiagnostics(last.getTaskAttemptId()));
            // In the form of an exception, since the last one on standard error becomes the action's message.
            System.err.println("Error: " + reasons.strip().replaceFirst("^Error: ", ""));
        }
    }
}
