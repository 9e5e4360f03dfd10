package dev.ladle.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ProcessIdTest {
    @Test
    void aKilledProcessIsDeadAlthoughItsParentNeverReapsIt() throws Exception {
        Process parent = new ProcessBuilder("sh", "-c", "sleep 600 & echo $!; exec sleep 600").start();
        try {
            ProcessHandle child = ProcessHandle.of(
                            Long.parseLong(parent.inputReader().readLine()))
                    .orElseThrow();
            ProcessId id = ProcessId.of(child.pid()).orElseThrow();

            Eventually.holds(
                    "the shell is replaced",
                    () -> parent.info().command().orElse("").endsWith("sleep"));
            assertThat(id.dead()).isFalse();

            child.destroyForcibly();
            Eventually.holds("it counts as dead", id::dead);
        } finally {
            parent.descendants().forEach(ProcessHandle::destroyForcibly);
            parent.destroyForcibly();
        }
    }

    @Test
    void aProcessIsKnownByItsBootAndTicksWhichNoSettingOfTheClockMoves() throws IOException, InterruptedException {
        ProcessId self = ProcessId.parse(ProcessId.current().stored());
        Process ticks = new ProcessBuilder("awk", "{print $22}", "/proc/" + self.pid() + "/stat").start();

        assertThat(self.birth())
                .isEqualTo(Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                                .strip()
                        + "/" + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                        + "+" + ticks.inputReader().readLine());
        assertThat(ticks.waitFor()).isZero();
        assertThat(self.dead()).isFalse();
        assertThat(new ProcessId(self.host(), self.pid(), self.birth() + "0").dead())
                .isTrue();
    }

    @Test
    void nothingIsKnownOfAProcessInAnotherContainerWithThisHostName() {
        ProcessId self = ProcessId.current();

        assertThat(new ProcessId(self.host(), self.pid(), self.birth().replace("pid:[", "pid:[1")).dead())
                .isFalse();
    }
}
