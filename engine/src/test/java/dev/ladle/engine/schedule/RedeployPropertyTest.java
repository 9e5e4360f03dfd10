package dev.ladle.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.Engine;
import dev.ladle.engine.application.Request;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deploys random schedules while a coordinator runs, catches up, waits for its input, is suspended or has no process. */
@Tag("each-metastore")
@Tag("slow")
class RedeployPropertyTest extends WithBench {
    private static final Instant BEGINNING = Bench.time("2024-01-01T00:00Z");
    private static final int STEPS = 40;

    private final List<Version> versions = new ArrayList<>();
    private Instant now = BEGINNING.plus(Duration.ofHours(20));

    /** A schedule in whole hours, which works out its times without the engine's code. */
    private record Version(boolean cron, int hours, Instant start, Instant end, String zone) {
        Optional<Instant> after(Instant last) {
            return Stream.iterate(start, end::isAfter, time -> time.plus(Duration.ofHours(1)))
                    .filter(time -> (cron
                                            ? time.atZone(ZoneId.of(zone)).getHour()
                                            : Duration.between(start, time).toHours())
                                    % hours
                            == 0)
                    .filter(last::isBefore)
                    .findFirst();
        }

        String attributes() {
            return "frequency='%s' start='%s' end='%s' timezone='%s'"
                    .formatted(
                            cron ? "0 0/" + hours + " * * *" : hours * 60,
                            OozieProcessingTimeZone.UTC.format(start),
                            OozieProcessingTimeZone.UTC.format(end),
                            zone);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, false", "2, true", "4, true"})
    void eachNominalTimeRunsOnce(long seed, boolean withInput) throws Exception {
        Random random = new Random(seed);
        Path flag = bench.file("data/gate/_SUCCESS", "");
        String inside = "<controls><timeout>-1</timeout><concurrency>2</concurrency></controls>"
                + (withInput ? bench.input("${coord:current(0)}").replace("${DAY}", "gate") : "");
        advance(0);
        String id = deploy(random, inside);
        for (int step = 0; step < STEPS; step++) {
            switch (random.nextInt(12)) {
                case 0, 1, 2, 3 -> assertThat(deploy(random, inside)).isEqualTo(id);
                case 4, 5, 6 -> advance(random.nextInt(12));
                case 7 -> Files.deleteIfExists(flag);
                case 8 -> bench.file("data/gate/_SUCCESS", "");
                case 9 -> setSuspended(id, random.nextBoolean());
                case 10 -> bench.restart();
                default -> bench.serve();
            }
            // Lets the coordinator get some way, and seldom to the end of its backlog.
            Thread.sleep(random.nextInt(40));
        }
        bench.file("data/gate/_SUCCESS", "");
        setSuspended(id, false);
        bench.serve();
        advance(48);
        bench.awaitEnd(id, RunStatus.SUCCEEDED);

        Map<Instant, Integer> ranWith = new TreeMap<>();
        // An action that a restart cuts short runs again, in the same workflow.
        bench.ran.stream()
                .map(note -> note.substring(1))
                .distinct()
                .map(note -> note.split("/", 2))
                .forEach(note -> assertThat(ranWith.put(Bench.time(note[1]), Integer.valueOf(note[0])))
                        .as("another run of " + note[1])
                        .isNull());
        assertThat(bench.ladle.show(id).steps())
                .map(step -> step.nominalTime().orElseThrow())
                .isEqualTo(List.copyOf(ranWith.keySet()));
        assertThat(bench.ladle.runs(RunFilter.newest(10_000)))
                .hasSize(1 + ranWith.size())
                .hasSizeGreaterThan(10);
        Instant last = Instant.MIN;
        for (Map.Entry<Instant, Integer> ran : ranWith.entrySet()) {
            Instant before = last;
            // An instance that a later one has overtaken stays through a deploy, and may then run with the new version.
            assertThat(versions.subList(withInput ? 0 : ran.getValue(), ran.getValue() + 1))
                    .as("nothing is skipped between " + before + " and " + ran.getKey())
                    .anyMatch(version -> version.after(before).equals(Optional.of(ran.getKey())));
            last = ran.getKey();
        }
        assertThat(versions.get(versions.size() - 1).after(last)).isEmpty();
    }

    /** Half of the deploys change only a property. Some leave the run without a process for a while. */
    private String deploy(Random random, String inside) {
        versions.add(
                !versions.isEmpty() && random.nextBoolean()
                        ? versions.get(versions.size() - 1)
                        : new Version(
                                random.nextBoolean(),
                                2 + random.nextInt(3),
                                random.nextInt(6) == 0
                                        ? now.minus(Duration.ofHours(6))
                                        : BEGINNING.plus(Duration.ofHours(random.nextInt(3))),
                                now.plus(Duration.ofHours(random.nextInt(30))),
                                random.nextBoolean() ? "UTC" : "Asia/Tokyo"));
        Path app = bench.coordinator(
                "c", versions.get(versions.size() - 1).attributes(), inside, "${version}/${coord:nominalTime()}");
        Map<String, String> properties =
                Map.of("version", Integer.toString(versions.size() - 1), "ladle.cron.zone", "coordinator");
        String id = bench.ladle.deploy(Request.of(app, properties)).id().orElseThrow();
        if (random.nextInt(4) > 0) {
            bench.serve();
        }
        return id;
    }

    private void advance(int hours) {
        now = now.plus(Duration.ofHours(hours));
        bench.setClock(now.toString());
    }

    private void setSuspended(String id, boolean suspended) {
        Engine engine = Engine.of(bench.ladle);
        engine.metastore().update(session -> {
            if (!engine.runStore().get(id).status().ended()) {
                engine.runStore().setSuspended(id, suspended);
            }
        });
        advance(0);
    }
}
