package dev.ladle.engine.launch;

/** What a task is known to do with the cluster. */
public enum ClusterUse {
    /** It may submit applications, but most such tasks do not. */
    UNKNOWN,

    /** It submits applications, which cannot finish its work without it. */
    DRIVES_APPLICATIONS,

    /** It submits a main application, which does all of the remaining work, and then only waits for that. */
    AWAITS_MAIN_APPLICATION
}
