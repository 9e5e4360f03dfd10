package dev.ladle.metastore;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/**
 * Identifies a process across hosts and reboots.
 *
 * @param birth tells it from every other process that has had its pid. On Linux it is the boot id and PID namespace, a
 *     plus sign, and the ticks from the boot to the process's start
 */
public record ProcessId(String host, long pid, String birth) {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
    private static final Path PID_NAMESPACE = Path.of("/proc/self/ns/pid");

    /** Where a process's start time is in its {@code stat} file, counted from the field after its name. */
    private static final int START_FIELD = 19;

    public static ProcessId current() {
        return of(ProcessHandle.current().pid()).orElseThrow();
    }

    /** The living process with a number on this machine. */
    static Optional<ProcessId> of(long pid) {
        Optional<String> birth = Files.exists(BOOT_ID)
                ? birthOnLinux(pid)
                : ProcessHandle.of(pid)
                        .map(process -> process.info()
                                .startInstant()
                                .orElse(Instant.EPOCH)
                                .toString());
        return birth.map(known -> new ProcessId(hostName(), pid, known));
    }

    public static ProcessId parse(String stored) {
        String[] parts = stored.split(" ", 3);
        return new ProcessId(parts[2], Long.parseLong(parts[0]), parts[1]);
    }

    /** The form that {@link #parse} reads. */
    public String stored() {
        return pid + " " + birth + " " + host;
    }

    /** Whether this process is known to have ended. Nothing is known of one on another machine or in another container. */
    public boolean dead() {
        return onThisHost() && !of(pid).equals(Optional.of(this));
    }

    /** Whether its pid can be looked up here. The host name is not enough: two machines or containers may share it. */
    boolean onThisHost() {
        return host.equals(hostName()) && (!birth.contains("+") || birth.startsWith(numberSpace() + "+"));
    }

    /** This boot of this machine, and this container on it. */
    private static String numberSpace() {
        try {
            return (Files.exists(BOOT_ID) ? read(BOOT_ID) : "") + "/"
                    + (Files.isSymbolicLink(PID_NAMESPACE) ? Files.readSymbolicLink(PID_NAMESPACE) : "");
        } catch (IOException e) {
            throw new MetastoreException("cannot tell which machine this is: " + e.getMessage(), e);
        }
    }

    /**
     * Java's own start time is reckoned from the clock, and so moves when that is set. Java also counts an ended process
     * as alive until it is reaped, which the first process of a container may never do.
     */
    private static Optional<String> birthOnLinux(long pid) {
        Path process = Path.of("/proc", Long.toString(pid));
        try {
            String stat = read(process.resolve("stat"));
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return fields[0].equals("Z") ? Optional.empty() : Optional.of(numberSpace() + "+" + fields[START_FIELD]);
        } catch (IOException e) {
            if (Files.exists(process)) {
                throw new MetastoreException("cannot tell whether process " + pid + " lives: " + e.getMessage(), e);
            }
            return Optional.empty();
        }
    }

    /** Not through a channel, which an interrupt would close. */
    private static String read(Path file) throws IOException {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).strip();
        }
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }

    @Override
    public String toString() {
        return "process " + pid + " on " + host;
    }
}
