package dev.ladle.sqoop.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.sqoop.Shell;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
class PasswordResolverTest {
    private static TestDatabase database;

    @TempDir
    Path directory;

    private Shell shell;

    @BeforeAll
    static void createDatabase() {
        database = TestDatabase.mariadb().execute("CREATE TABLE t (id int)");
    }

    @AfterAll
    static void dropDatabase() {
        database.close();
    }

    @BeforeEach
    void open() {
        shell = new Shell(directory);
    }

    @AfterEach
    void close() {
        shell.close();
    }

    private String listTables(String tool, String flags) {
        return shell.sqoop(tool, "--connect", database.url(), "--username", database.user(), flags);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "%s\n", "%s\r\n", "\n%s\n  \n", "\uFEFF%s\r\n\r\n"})
    void readsAPasswordFileAsAnyEditorSavesIt(String form) throws IOException {
        Files.writeString(directory.resolve("secret"), form.formatted(database.password()));

        assertThat(listTables("list-tables", "--password-file secret")).isEqualTo("t\n");
    }

    @Test
    void saysWhatIsOddAboutAPasswordFileThatFails() throws IOException {
        Files.writeString(directory.resolve("two"), "# staging\n" + database.password());
        Files.writeString(directory.resolve("padded"), database.password() + " \n");

        assertThatThrownBy(() -> listTables("list-tables", "--password-file two"))
                .hasMessageContaining("more than one line");
        assertThatThrownBy(() -> listTables("list-tables", "--password-file padded"))
                .hasMessageNotContaining(database.password());
        assertThat(shell.log()).contains("ends with a blank");
    }

    @Test
    void readsAPasswordFileOnHdfsAndLeavesTheFileSystemOpen() throws IOException {
        org.apache.hadoop.fs.Path file = new org.apache.hadoop.fs.Path(TestHadoop.newDirectory(), "secret");
        try (OutputStream out = TestHadoop.hdfs().create(file)) {
            out.write(database.password().getBytes(StandardCharsets.UTF_8));
        }

        assertThat(listTables("list-tables", "--password-file " + file)).isEqualTo("t\n");
        assertThat(TestHadoop.hdfs().delete(file.getParent(), true)).isTrue();
    }

    @Test
    void aSavedJobResolvesItsAliasAtEachRun() throws IOException {
        String provider = "jceks://file" + directory.resolve("store.jceks");
        Configuration configuration = new Configuration();
        configuration.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, provider);
        CredentialProvider store =
                CredentialProviderFactory.getProviders(configuration).get(0);
        store.createCredentialEntry("shop.password", database.password().toCharArray());
        store.flush();
        String setting = "-D" + CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH + "=" + provider;

        listTables("job " + setting + " --create j -- list-tables", "--password-alias shop.password");

        assertThat(shell.sqoop("job --exec j")).isEqualTo("t\n");
        assertThat(shell.jobs().secrets().names()).isEmpty();
        assertThatThrownBy(() -> shell.sqoop("job --exec j -- --password-alias other"))
                .hasMessageContainingAll("no password alias other", "store.jceks");
        assertThatThrownBy(() -> listTables("list-tables", "--password-alias shop.password"))
                .hasMessageContaining("needs a credential provider");
    }

    @Test
    void promptsOnlyWhereThereIsATerminal() {
        assertThatThrownBy(() -> listTables("list-tables", "-P")).hasMessageContaining("no terminal");

        shell.type(database.password());
        assertThat(listTables("list-tables", "-P")).isEqualTo("t\n");
    }

    @Test
    void passesAParameterFileToTheDriver() throws IOException {
        Files.writeString(
                directory.resolve("params"),
                "\uFEFFpassword = " + database.password() + "\r\n# note\r\nsessionVariables=wait_timeout=77 \r\n");

        String out = shell.sqoop(
                "eval --connection-param-file params --username",
                database.user(),
                "--connect",
                database.url(),
                List.of("-e", "SELECT @@wait_timeout"));

        assertThat(out).contains("| 77 ");
    }

    @Test
    void findsPasswordsInWordsThatDoNotParse() {
        List<Argument> words = Argument.numbered(List.of(
                "imprt",
                "-Dfs.s3a.secret.key=one",
                "-D",
                "db.password=two",
                "-password",
                "\"three\"",
                "--password=four",
                "--connect=jdbc:oracle:thin:etl/five@db:1521/x",
                "-Dsqoop.metastore.client.record.password=true",
                "--password",
                "--table"));

        assertThat(ArgumentSecrets.in(words)).containsExactly("one", "two", "three", "four", "five");
    }
}
