package dev.ladle.basic.email;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.ladle.basic.TrialTest;
import dev.ladle.engine.settings.Settings;
import dev.ladle.testing.TestFiles;
import dev.ladle.testing.TestHadoop;
import jakarta.mail.Message;
import jakarta.mail.Multipart;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class EmailActionTest extends TrialTest {
    private static final String PLAIN = "<to>ops@example.org</to><subject>s</subject><body>b</body>";

    private final GreenMail smtp = new GreenMail(onLoopback());

    @BeforeEach
    void startServer() {
        smtp.start();
        trial.property("oozie.email.smtp.host", "127.0.0.1")
                .property("oozie.email.smtp.port", smtp.getSmtp().getPort());
    }

    @AfterEach
    void stopServer() {
        smtp.stop();
    }

    @Test
    void reachesEveryRecipientAndKeepsAllText() throws Exception {
        trial.property("oozie.email.from.address", "Lädle <ladle@example.org>");

        trial.run(email("""
                <to>a@example.org,
                  "Müller, B" &lt;b@example.org&gt;</to><cc>c@example.org</cc><bcc>hidden@example.org</bcc>
                <subject>Größe 日本</subject><body>&lt;b&gt;€&lt;/b&gt;
                .
                end</body><content_type>text/html; charset=us-ascii</content_type>""")).succeeded();

        assertThat(recipients())
                .containsExactlyInAnyOrder("a@example.org", "b@example.org", "c@example.org", "hidden@example.org");
        MimeMessage message = smtp.getReceivedMessages()[0];
        assertThat(message.getSubject()).isEqualTo("Größe 日本");
        assertThat(((InternetAddress) message.getFrom()[0]).getPersonal()).isEqualTo("Lädle");
        assertThat(((InternetAddress) message.getRecipients(Message.RecipientType.TO)[1]).getPersonal())
                .isEqualTo("Müller, B");
        assertThat(message.getHeader("Bcc")).isNull();
        assertThat(message.getContentType()).isEqualTo("text/html; charset=UTF-8");
        assertThat(message.getContent().toString().lines()).containsExactly("<b>€</b>", ".", "end");
    }

    @Test
    void noTextCanAddAHeaderOrARecipient() throws Exception {
        trial.property("text", "failed\r\nBcc: thief@example.org\n\nbody");

        trial.run(email("<to>ops@example.org</to><subject>${text}</subject><body>b</body>"))
                .succeeded();
        assertThat(trial.run(email("<to>ops@example.org&#10;Bcc: thief@example.org</to><subject/><body/>"))
                        .failedWith("EM004"))
                .contains("workflow.xml:", "<to>");
        trial.run(email(PLAIN + "<content_type>text/plain&#10;Bcc: thief@example.org</content_type>"))
                .failedWith("1");

        assertThat(recipients()).containsExactly("ops@example.org");
        assertThat(smtp.getReceivedMessages()).hasSize(1);
        assertThat(smtp.getReceivedMessages()[0].getSubject()).isEqualTo("failed Bcc: thief@example.org body");
    }

    @Test
    @Tag("servers")
    void attachesFilesFromDiskAndHdfsByteForByte() throws Exception {
        byte[] content = {'a', '\n', 'b', '\r', '\n'};
        Path local = Files.write(directory.resolve("rejected rows.txt"), content);
        var remote = new org.apache.hadoop.fs.Path(TestHadoop.newDirectory(), "übersicht.bin");
        try (OutputStream out = TestHadoop.hdfs().create(remote)) {
            out.write(new byte[] {0, -1});
        }

        trial.run(email(PLAIN + "<attachment>" + local + ", " + remote + "</attachment>"))
                .succeeded();

        Multipart parts = (Multipart) smtp.getReceivedMessages()[0].getContent();
        assertThat(parts.getBodyPart(0).getContent()).isEqualTo("b");
        assertThat(parts.getBodyPart(1).getFileName()).isEqualTo("rejected rows.txt");
        assertThat(parts.getBodyPart(1).getInputStream()).hasBinaryContent(content);
        assertThat(parts.getBodyPart(2).getFileName()).isEqualTo("übersicht.bin");
        assertThat(parts.getBodyPart(2).getInputStream()).hasBinaryContent(new byte[] {0, -1});
    }

    @Test
    void sendsNothingWithoutItsAttachmentUnlessAttachmentsAreOff() throws Exception {
        String action = email(PLAIN + "<attachment>" + directory + "/missing.csv</attachment>");

        assertThat(trial.run(action).failedWith("EM008")).contains("cannot attach", "missing.csv");
        assertThat(smtp.getReceivedMessages()).isEmpty();

        trial.property("oozie.email.attachment.enabled", false).run(action).succeeded();
        assertThat(smtp.getReceivedMessages()[0].getContent().toString()).contains("attachments were left out");
    }

    @Test
    void theInstallationsLoginGoesOnlyToItsOwnServer() throws Exception {
        // Neither server knows the account, so a refused login shows that the password was sent.
        GreenMail other = new GreenMail(onLoopback());
        other.start();
        try {
            String installed = """
                    oozie.email.smtp.host=127.0.0.1
                    oozie.email.smtp.port=%d
                    oozie.email.smtp.auth=true
                    oozie.email.smtp.username=ladle
                    oozie.email.smtp.password=installed-marker""".formatted(smtp.getSmtp().getPort());
            Files.writeString(Files.createDirectories(trial.home()).resolve("ladle.properties"), installed);
            assertThat(trial.run(email(PLAIN)).failedWith("EM007")).contains("535");

            trial.property("oozie.email.smtp.port", other.getSmtp().getPort())
                    .run(email(PLAIN))
                    .succeeded();
            assertThat(other.getReceivedMessages()).hasSize(1);

            trial.property("oozie.email.smtp.password", "installed-marker");
            assertThat(trial.run(email(PLAIN)).failedWith("EM007")).contains("535");
        } finally {
            other.stop();
        }
    }

    @Test
    void aJobCannotSendTheInstallationsLoginWithoutTls() {
        String prefix = "oozie.email.smtp.";
        Settings installed = new Settings(Map.of(
                prefix + "host", "127.0.0.1",
                prefix + "port", Integer.toString(smtp.getSmtp().getPort()),
                prefix + "starttls.enable", "true",
                prefix + "auth", "true",
                prefix + "username", "unknown",
                prefix + "password", "installed-marker"));

        new EmailAction()
                .send(installed.with(Map.of(prefix + "starttls.enable", "false")), "ops@example.org", "s", "b");

        assertThat(smtp.getReceivedMessages()).hasSize(1);
    }

    @Test
    void logsInAndNeverFallsBackFromTls() throws Exception {
        smtp.setUser("ladle@example.org", "ladle", "right-marker");
        trial.property("oozie.email.smtp.auth", "True").property("oozie.email.smtp.username", "ladle");

        assertThat(trial.run(email(PLAIN)).failedWith("EM007")).contains("oozie.email.smtp.password is not set");
        assertThat(trial.property("oozie.email.smtp.password", "wrong-marker")
                        .run(email(PLAIN))
                        .failedWith("EM007"))
                .contains("535");
        trial.property("oozie.email.smtp.password", "right-marker")
                .run(email(PLAIN))
                .succeeded();
        assertThat(trial.property("oozie.email.smtp.starttls.enable", true)
                        .run(email(PLAIN))
                        .failedWith("EM007"))
                .contains("STARTTLS");

        assertThat(smtp.getReceivedMessages()).hasSize(1);
        assertThat(TestFiles.holding("-marker", trial.home())).isEmpty();
    }

    @Test
    void namesAServerThatIsDown() throws IOException {
        int port = smtp.getSmtp().getPort();
        smtp.stop();

        assertThat(trial.run(email(PLAIN)).failedWith("EM007")).contains("127.0.0.1:" + port, "Connection refused");
    }

    @Test
    void aRehearsalSendsNothing() throws IOException {
        assertThat(trial.rehearsedIn(directory.resolve("root"))
                        .run(email(PLAIN))
                        .failedWith("1"))
                .contains("--live");
        assertThat(smtp.getReceivedMessages()).isEmpty();
    }

    @Test
    void checksAndDescribes() throws IOException {
        assertThat(trial.findings(email("<to/><cc>a b@example.org</cc><bcc>${later}</bcc><subject/><body/>")))
                .hasSize(2)
                .anyMatch(finding -> finding.equals("ERROR: <to> names no recipient"))
                .anyMatch(finding -> finding.startsWith("ERROR: <cc> must hold addresses"));
        assertThat(trial.plan(email(PLAIN))).contains("send an e-mail to ops@example.org", "subject: s");
    }

    private static ServerSetup onLoopback() {
        ServerSetup setup = new ServerSetup(0, "127.0.0.1", "smtp");
        setup.setServerStartupTimeout(60_000);
        return setup;
    }

    private List<String> recipients() {
        return smtp.getUserManager().listUser().stream()
                .map(user -> user.getEmail())
                .toList();
    }

    private static String email(String content) {
        return "<email xmlns=\"uri:oozie:email-action:0.2\">" + content + "</email>";
    }
}
