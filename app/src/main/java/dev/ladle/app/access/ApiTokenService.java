package dev.ladle.app.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.OwnerOnlyFiles;
import dev.ladle.metastore.access.ApiTokenStore;
import dev.ladle.metastore.access.ApiTokenStore.StoredToken;
import dev.ladle.metastore.access.TokenRole;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Makes and checks tokens. Nothing is cached, so a revocation holds from the next request on. */
public final class ApiTokenService {
    public static final String ADMIN = "admin";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}");
    private static final int RANDOM_BYTES = 32;
    private static final int SHORTEST_ADMIN_TOKEN = 16;

    private final Path adminFile;
    private final ApiTokenStore store;
    private final Clock clock;

    public ApiTokenService(SharedInstallationServices installation) {
        this.adminFile = installation.home().resolve("admin-token");
        this.store = new ApiTokenStore(installation.metastore());
        this.clock = installation.clock();
    }

    public Path adminFile() {
        return adminFile;
    }

    /** Writes the admin token, unless there is one. */
    public void ensureAdmin() {
        try {
            if (!Files.exists(adminFile)) {
                OwnerOnlyFiles.createDirectories(Objects.requireNonNull(adminFile.getParent()));
                OwnerOnlyFiles.write(adminFile, (newToken() + "\n").getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (admin().isEmpty()) {
            throw new LadleException(adminFile + " holds fewer than " + SHORTEST_ADMIN_TOKEN
                    + " characters. Delete it, and a new token is written");
        }
    }

    /** Whose token this is. The time taken does not depend on how much of a token was right. */
    public Optional<AuthenticatedCaller> check(String token) {
        byte[] hash = hash(token).getBytes(UTF_8);
        if (admin().filter(admin -> MessageDigest.isEqual(hash, hash(admin).getBytes(UTF_8)))
                .isPresent()) {
            return Optional.of(new AuthenticatedCaller(ADMIN, TokenRole.OPERATOR));
        }
        return stored().stream()
                .filter(stored -> MessageDigest.isEqual(hash, stored.hash().getBytes(UTF_8)))
                .map(stored -> new AuthenticatedCaller(stored.name(), stored.role()))
                .findFirst();
    }

    /** Returns the new token, which cannot be shown again. */
    public String create(String name, TokenRole role) {
        if (!NAME.matcher(name).matches()) {
            throw new LadleException(
                    "a token's name has up to 64 letters, digits and . _ @ -, and starts with a letter or digit");
        }
        String token = newToken();
        if (name.equalsIgnoreCase(ADMIN) || !store.add(new StoredToken(name, role, hash(token), clock.instant()))) {
            throw new LadleException(
                    "there is already a token named " + name + ". Choose another name, or revoke it first");
        }
        return token;
    }

    public void revoke(String name) {
        if (name.equals(ADMIN)) {
            throw new LadleException("to replace the admin token, delete " + adminFile + " and restart the server");
        }
        if (!store.delete(name)) {
            throw new LadleException("there is no token named " + name + ". 'ladle tokens list' names them");
        }
    }

    /** All but the admin token. */
    public List<StoredToken> named() {
        return store.all();
    }

    /** The admin token, if a server has written one. */
    public Optional<String> admin() {
        try {
            return Optional.of(Files.readString(adminFile).strip())
                    .filter(token -> token.length() >= SHORTEST_ADMIN_TOKEN);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The caller has not logged in yet, so an error must not reveal the metastore's address. */
    private List<StoredToken> stored() {
        try {
            return store.all();
        } catch (MetastoreException e) {
            throw new MetastoreException("the metastore does not answer, so only the admin token can be checked", e);
        }
    }

    /** 256 random bits in hexadecimal, which nobody can guess. */
    public static String randomText() {
        byte[] random = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    private static String newToken() {
        return "ladle_" + randomText();
    }

    /** A token is 256 random bits, so a fast hash without salt gives nothing away. */
    private static String hash(String token) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}
