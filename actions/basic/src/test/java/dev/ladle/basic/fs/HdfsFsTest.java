package dev.ladle.basic.fs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.basic.Trial;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class HdfsFsTest extends FsBehaviour {
    @Override
    void choose() throws IOException {
        system = TestHadoop.hdfs();
        base = TestHadoop.newDirectory();
    }

    @Test
    void setsGroupAndReplication() throws IOException {
        create("top/sub/file");

        run("""
                <chgrp path="${d}/top" group="analysts"><recursive/></chgrp>
                <setrep path="${d}/top/sub/*" replication-factor="2"/>""").succeeded();

        FileStatus file = system.getFileStatus(new Path(base, "top/sub/file"));
        assertThat(file.getGroup()).isEqualTo("analysts");
        assertThat(file.getReplication()).isEqualTo((short) 2);
    }

    @Test
    void whatIsMeantForTheTrashIsNeverDeleted() throws IOException {
        create("data");
        String delete = "<delete path=\"${d}/data\" skip-trash=\"false\"/>";

        assertThat(run(delete).failedWith("FS005")).contains("fs.trash.interval");
        assertThat(files(base)).containsExactly("data");

        run(Trial.configuration("fs.trash.interval", "60") + delete).succeeded();
        assertThat(files(base)).isEmpty();
        assertThat(system.exists(new Path(
                        system.getHomeDirectory(),
                        ".Trash/Current" + base.toUri().getPath() + "/data")))
                .isTrue();
    }

    @Test
    void refusesAMoveToAnotherFileSystem() throws IOException {
        create("data");

        run("<move source=\"${d}/data\" target=\"" + directory.toUri() + "\"/>").failedWith("FS007");
    }
}
