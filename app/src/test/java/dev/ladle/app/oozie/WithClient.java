package dev.ladle.app.oozie;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.ladle.app.server.TestServer;
import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.MetastoreUnderTest;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.client.OozieClientException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a server of its own, and Oozie's client logged in to it. */
@Tag("each-metastore")
abstract class WithClient {
    final MetastoreUnderTest metastore = MetastoreUnderTest.create();
    final Probe probe = new Probe();

    @TempDir
    Path directory;

    Apps apps;
    TestServer server;
    OozieClient oozie;

    interface Printing {
        void to(PrintStream out) throws OozieClientException;
    }

    @BeforeEach
    void start() {
        apps = new Apps(directory);
        server = new TestServer(Engine.of(
                Ladle.open(directory.resolve("home"), metastore.environment(), Clock.systemUTC(), List.of(probe))));
        oozie = client(server.adminToken());
    }

    @AfterEach
    void stop() {
        server.close();
        metastore.close();
    }

    OozieClient client(String token) {
        OozieClient client = new OozieClient(server.address() + "/oozie");
        client.setHeader("Authorization", "Bearer " + token);
        return client;
    }

    void await(String id, String status) throws Exception {
        Eventually.holds(id + " is " + status, () -> oozie.getStatus(id).equals(status));
    }

    /** Each instance as its status. */
    List<String> instances(String id) throws OozieClientException {
        return oozie.getCoordJobInfo(id).getActions().stream()
                .map(action -> action.getStatus().name())
                .toList();
    }

    void awaitInstances(String id, String... statuses) throws Exception {
        Eventually.holds(
                "the instances are " + List.of(statuses), () -> instances(id).equals(List.of(statuses)));
    }

    static String printed(Printing printing) throws OozieClientException {
        var bytes = new ByteArrayOutputStream();
        printing.to(new PrintStream(bytes, true, UTF_8));
        return bytes.toString(UTF_8);
    }

    static void assertRefused(ThrowingCallable call, String code, String words) {
        assertThatExceptionOfType(OozieClientException.class)
                .isThrownBy(call)
                .withMessageContaining(words)
                .extracting(OozieClientException::getErrorCode)
                .isEqualTo(code);
    }
}
