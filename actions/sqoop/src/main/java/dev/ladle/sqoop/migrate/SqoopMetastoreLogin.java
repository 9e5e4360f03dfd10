package dev.ladle.sqoop.migrate;

import dev.ladle.engine.action.Workplace;
import dev.ladle.sqoop.options.PasswordResolver;
import java.util.Optional;

/** The login for Sqoop's metastore as a user gave it. What is absent comes from Sqoop's settings. */
public record SqoopMetastoreLogin(Optional<String> user, Optional<String> password, Optional<String> passwordFile) {
    public static final SqoopMetastoreLogin FROM_SETTINGS =
            new SqoopMetastoreLogin(Optional.empty(), Optional.empty(), Optional.empty());

    private static final String SETTING = "sqoop.metastore.client.autoconnect.";

    Optional<String> user(Workplace workplace) {
        return user.or(() -> workplace.settings().text(SETTING + "username"));
    }

    /** The password is masked from then on. */
    Optional<String> password(Workplace workplace) {
        Optional<String> found = password.or(
                        () -> passwordFile.map(name -> new PasswordResolver(workplace, line -> {}).fromFile(name)))
                .or(() -> workplace.settings().text(SETTING + "password"));
        found.filter(text -> !text.isEmpty()).ifPresent(workplace::conceal);
        return found;
    }

    @Override
    public String toString() {
        return user.orElse("");
    }
}
