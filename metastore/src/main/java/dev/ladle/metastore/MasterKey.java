package dev.ladle.metastore;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The key that guards a store's data keys: 32 bytes in Base64, from the environment or a private file. */
public final class MasterKey {
    public static final String VARIABLE = "LADLE_KEY";

    /** Gives the key to rotate to, when the key comes from the environment. */
    public static final String NEXT_VARIABLE = "LADLE_NEXT_KEY";

    private static final String JOB_STORE_VARIABLE = "LADLE_JOB_STORE_KEY";
    private static final String NEXT_JOB_STORE_VARIABLE = "LADLE_NEXT_JOB_STORE_KEY";

    /** All variables that may hold a key. */
    public static final Set<String> VARIABLES =
            Set.of(VARIABLE, NEXT_VARIABLE, JOB_STORE_VARIABLE, NEXT_JOB_STORE_VARIABLE);

    private final Use use;
    private final Path file;
    private final Path nextFile;
    private final Map<String, String> environment;

    private MasterKey(Use use, Path file, Map<String, String> environment) {
        this.use = use;
        this.file = file.toAbsolutePath();
        this.nextFile = this.file.resolveSibling(file.getFileName() + ".next");
        this.environment = environment;
    }

    static MasterKey ofMetastore(Path home, Map<String, String> environment) {
        return new MasterKey(
                new Use("metastore", VARIABLE, NEXT_VARIABLE, "Put the right file back"),
                home.resolve("key"),
                environment);
    }

    /** A shared job store has a key of its own, so that a home can join it and keep the one for its runs. */
    public static MasterKey ofJobStore(Path home, Map<String, String> environment) {
        return new MasterKey(
                new Use(
                        "job store",
                        JOB_STORE_VARIABLE,
                        NEXT_JOB_STORE_VARIABLE,
                        "Copy job-store.key from a home that uses the store"),
                home.resolve("job-store.key"),
                environment);
    }

    /** The key for a store that has encrypted nothing yet. */
    public AesKey obtain() throws IOException {
        if (!fromEnvironment() && !Files.exists(file)) {
            OwnerOnlyFiles.createDirectories(file.resolveSibling("."));
            save(file, AesKey.random());
        }
        return find(key -> true);
    }

    AesKey find(Predicate<AesKey> fits) throws IOException {
        if (!fromEnvironment()) {
            // A rotation that stopped after the store changed left its key in the second file.
            if (Files.exists(nextFile) && fits.test(read(nextFile))) {
                OwnerOnlyFiles.publish(nextFile, file);
            }
            if (!Files.exists(file)) {
                throw new MetastoreException("the " + use.store() + "'s key " + file
                        + " is missing, and what it encrypted cannot be read. " + use.advice());
            }
        }
        AesKey key = fromEnvironment() ? variable(use.variable()) : read(file);
        if (!fits.test(key)) {
            throw new MetastoreException("the key in " + (fromEnvironment() ? use.variable() : file)
                    + " is not the one that this " + use.store() + " was encrypted with. " + use.advice());
        }
        return key;
    }

    public AesKey beginRotation() throws IOException {
        if (fromEnvironment()) {
            return variable(use.nextVariable());
        }
        AesKey next = AesKey.random();
        save(nextFile, next);
        return next;
    }

    /** Makes the key that {@link #beginRotation} gave the current one. Returns false if that leaves nothing to do. */
    public boolean finishRotation(AesKey next) throws IOException {
        // Another process may have finished this rotation, and even begun its own.
        boolean waiting = !fromEnvironment()
                && Files.exists(nextFile)
                && Arrays.equals(read(nextFile).bytes(), next.bytes());
        if (waiting) {
            OwnerOnlyFiles.publish(nextFile, file);
        }
        return waiting;
    }

    private boolean fromEnvironment() {
        return !environment.getOrDefault(use.variable(), "").isBlank();
    }

    private AesKey variable(String name) {
        return parse(environment.getOrDefault(name, ""), name);
    }

    private static void save(Path file, AesKey key) throws IOException {
        OwnerOnlyFiles.write(file, (Base64.getEncoder().encodeToString(key.bytes()) + "\n").getBytes(US_ASCII));
    }

    private static AesKey read(Path file) throws IOException {
        return parse(new String(Files.readAllBytes(file), US_ASCII), file.toString());
    }

    private static AesKey parse(String text, String source) {
        if (!text.strip().matches("[A-Za-z0-9+/]{43}=")) {
            throw new MetastoreException(
                    source + " must hold " + AesKey.LENGTH + " bytes in Base64, as 'openssl rand -base64 32' prints");
        }
        return new AesKey(Base64.getDecoder().decode(text.strip()));
    }

    private record Use(String store, String variable, String nextVariable, String remedy) {
        String advice() {
            return remedy + ", or set " + variable + " to the key";
        }
    }
}
