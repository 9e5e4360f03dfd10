package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.codegen.RecordClassJar;
import dev.ladle.transfer.directory.DirectoryDestination;
import dev.ladle.transfer.directory.ImportTargetDirectory;
import dev.ladle.transfer.directory.ManifestCheckedInputFiles;
import dev.ladle.transfer.directory.OpenCompactions;
import dev.ladle.transfer.format.FileFormatRegistry;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.format.ManifestFileLayout;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.merge.FileMergeSpec;
import dev.ladle.transfer.merge.KeyedFileMerger;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code merge}. The files' layout comes from their imports' hidden records, from a record class, or from both. */
final class MergeTool {
    private final ToolInvocation call;
    private final TransferEnvironment environment;
    private final ManifestCheckOptions checks;
    private final TransferContext context;

    /** @param statesNullMarkers false for a class that Sqoop generated */
    private record RecordClass(Layout layout, boolean statesNullMarkers) {}

    MergeTool(ToolInvocation call) {
        this.call = call;
        this.environment = call.environment();
        this.checks = ManifestCheckOptions.of(call.workplace().settings());
        this.context = environment.context();
    }

    ActionResult run() throws IOException {
        Optional<RecordClass> declared = recordClass();
        Location target = call.locate(call.command().required(Flag.TARGET_DIR));
        // The checks come first, or <prepare> would delete a directory that the merge then cannot replace.
        context.storage().requireSafeCommit(target);
        for (Flag input : List.of(Flag.ONTO, Flag.NEW_DATA)) {
            OpenCompactions.settle(environment, call.locateInput(call.command().required(input)));
        }
        RecordClass records = declared.isPresent() ? declared.get() : recordedClass();
        call.prepare().run();
        ImportTargetDirectory created = ImportTargetDirectory.of(target, ImportTargetDirectory.Mode.CREATE);
        TransferResult result = DirectoryDestination.of(
                        environment, created, call.format(TextDialect.defaults()), checks, Optional.empty())
                .createFrom(staged -> merge(records, staged));
        call.workplace().monitor().info("Merged into " + result.rows() + " records.");
        return SqoopActionOutputs.ofImports(List.of(result));
    }

    /** A script may name the jar that Sqoop's import left behind. Ladle's imports leave hidden records instead. */
    private Optional<RecordClass> recordClass() throws IOException {
        Optional<String> name = call.command().text(Flag.CLASS_NAME);
        Optional<Path> jar =
                call.command().text(Flag.JAR_FILE).map(call::localFile).or(() -> name.flatMap(this::jarOnClassPath));
        if (jar.isEmpty() || !Files.isRegularFile(jar.get())) {
            jar.map(FormatOptionsResolver::missingJar).ifPresent(context::warn);
            return Optional.empty();
        }
        return Optional.of(new RecordClass(
                RecordClassJar.describe(
                        jar.get(), name.orElseThrow(), call.zones().files()),
                RecordClassJar.isLadles(jar.get(), name.orElseThrow())));
    }

    /** Without {@code --jar-file}, Sqoop looks for the class in {@code -libjars} and its other jars. */
    private Optional<Path> jarOnClassPath(String className) {
        return Optional.ofNullable(context.classLoader().getResource(className.replace('.', '/') + ".class"))
                .filter(url -> url.getProtocol().equals("jar"))
                .map(url -> Path.of(URI.create(url.getPath().split("!/", 2)[0])));
    }

    private DirectoryDestination.Filled merge(RecordClass records, Location directory) throws IOException {
        ManifestCheckedInputFiles older = input(Flag.ONTO);
        ManifestCheckedInputFiles newer = input(Flag.NEW_DATA);
        List<ManifestCheckedInputFiles> inputs = List.of(older, newer);
        List<InputFile> all = inputs.stream().flatMap(MergeTool::filled).toList();
        FileFormatRegistry formats = new FileFormatRegistry(context.storage(), context.classLoader());

        Layout layout = formats.continuing(all, Optional.empty(), inputLayout(records, inputs, all, formats));
        for (ManifestCheckedInputFiles input : inputs) {
            for (InputFile file : filled(input).toList()) {
                if (input.layoutOf(file).isPresent()) {
                    formats.continuing(List.of(file), input.layoutOf(file), layout);
                }
            }
        }
        Location output = directory.child("part-r-00000" + formats.extension(layout.options()));
        long rows = KeyedFileMerger.run(
                new FileMergeSpec(
                        older.files(), List.of(), newer.files(), call.command().list(Flag.MERGE_KEY), output, layout),
                context);
        // Records are copied as they are, so a jar's NULL markers need not be those of files that no import recorded.
        boolean certain = !all.isEmpty() && all.stream().allMatch(InputFile::imported);
        return new DirectoryDestination.Filled(rows, Optional.of(layout).filter(any -> certain));
    }

    /** What stands in for a record class, if imports have recorded every file. The merged file is not compressed, as in Sqoop. */
    private RecordClass recordedClass() throws IOException {
        List<ManifestCheckedInputFiles> inputs = List.of(input(Flag.ONTO), input(Flag.NEW_DATA));
        Optional<InputFile> foreign = inputs.stream()
                .flatMap(MergeTool::filled)
                .filter(file -> !file.imported())
                .findFirst();
        Layout recorded = newestRecord(inputs)
                .or(() -> inputs.stream()
                        .flatMap(input -> input.layouts().values().stream())
                        .findFirst())
                .filter(any -> foreign.isEmpty())
                .orElseThrow(() -> new LadleException("No import has recorded the columns and delimiters of "
                        + foreign.map(file -> file.location().toString()).orElse("the inputs")
                        + ". Make a jar with 'sqoop codegen', and give " + Flag.JAR_FILE + " and " + Flag.CLASS_NAME));
        FormatOptions written = recorded.options();
        FormatOptions plain = FormatOptions.defaults(written.zone())
                .withText(written.text())
                .withTypes(written.types(), written.avroDecimals());
        Optional<String> name = call.command().text(Flag.CLASS_NAME).or(written::className);
        return new RecordClass(recorded.with(name.map(plain::withClassName).orElse(plain)), true);
    }

    private static Optional<Layout> newestRecord(List<ManifestCheckedInputFiles> inputs) {
        return inputs.stream()
                .flatMap(input -> filled(input).flatMap(file -> input.layoutOf(file).stream()))
                .reduce((earlier, later) -> later);
    }

    /** The layout that the newest import among the inputs has recorded. Failing that, the jar's in the files' format. */
    private Layout inputLayout(
            RecordClass records,
            List<ManifestCheckedInputFiles> inputs,
            List<InputFile> all,
            FileFormatRegistry formats)
            throws IOException {
        Layout declared = records.layout();
        Optional<Layout> recorded = newestRecord(inputs);
        if (recorded.isEmpty()) {
            return all.isEmpty()
                    ? declared
                    : declared.with(declared.options()
                            .withFormat(formats.of(all.get(0).location()).name()));
        }
        FormatOptions written = recorded.get().options();
        TextDialect stated = declared.options().text();
        if (!records.statesNullMarkers()) {
            stated =
                    stated.withNulls(written.text().nullString(), written.text().nullNonString());
        }
        for (InputFile file : all) {
            ManifestFileLayout layout = new ManifestFileLayout(file.location().parent(), recorded.get(), checks);
            layout.requireKnownLayout(
                    file, layout.differences(declared.options().withText(stated)));
        }
        // The recorded layout says how the files are read, but does not choose the merged file's codec.
        return recorded.get()
                .with(declared.options()
                        .withFormat(written.format())
                        .withText(written.text())
                        .withZone(written.zone()));
    }

    private static Stream<InputFile> filled(ManifestCheckedInputFiles input) {
        return input.files().stream().filter(file -> file.length() > 0);
    }

    private ManifestCheckedInputFiles input(Flag flag) throws IOException {
        Location location = call.locateInput(call.command().required(flag));
        return ManifestCheckedInputFiles.find(location, checks, context, environment.log());
    }
}
