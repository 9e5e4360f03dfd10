package dev.ladle.schema.xml;

/** What an XML file is for. */
public enum OozieXmlDocumentKind {
    WORKFLOW,
    COORDINATOR,
    BUNDLE,
    /** A file that coordinators name in {@code <include>}. */
    DATASETS,
    /** Hadoop's list of properties, as in config-default.xml and job-xml files. */
    CONFIGURATION,
    OTHER;

    public static OozieXmlDocumentKind of(Element root) {
        return switch (root.name()) {
            case "workflow-app" -> WORKFLOW;
            case "coordinator-app" -> COORDINATOR;
            case "bundle-app" -> BUNDLE;
            case "datasets" -> holdsOnly(root, "dataset|async-dataset|include") ? DATASETS : OTHER;
            case "configuration" -> holdsOnly(root, "property|configuration|include") ? CONFIGURATION : OTHER;
            default -> OTHER;
        };
    }

    /** Whether a file of this kind can be run. */
    public boolean isApplication() {
        return this == WORKFLOW || this == COORDINATOR || this == BUNDLE;
    }

    // Logback, Maven plugins and others use the same root names.
    private static boolean holdsOnly(Element root, String names) {
        return root.children().stream().allMatch(child -> child.name().matches(names));
    }
}
