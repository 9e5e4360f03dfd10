package dev.ladle.basic.fs;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** Sets an attribute on all that a path or glob matches. */
record ChangeAttribute(String pattern, FsAttribute attribute, Reach reach) implements FsOperation {
    /** How far below a matched directory a change goes. */
    enum Reach {
        ITSELF,
        ENTRIES,
        TREE
    }

    @Override
    public void run(FileSystems files) throws IOException {
        List<FileStatus> matches = files.matchesToChange(pattern);
        if (matches.isEmpty()) {
            throw new ActionException("FS009", ScopedFiles.shown(files.resolve(pattern)) + " does not exist");
        }
        for (FileStatus match : matches) {
            change(files.of(match.getPath()), match, reach);
        }
    }

    /** Entries come first, because a directory's new permissions may shut their owner out. */
    private void change(FileSystem system, FileStatus status, Reach depth) throws IOException {
        if (status.isDirectory() && depth != Reach.ITSELF) {
            for (FileStatus entry : system.listStatus(status.getPath())) {
                if (!isLocalLink(entry)) {
                    change(system, entry, depth == Reach.TREE ? Reach.TREE : Reach.ITSELF);
                }
            }
        }
        attribute.setter().set(system, status.getPath());
    }

    /** Following one would change files outside the tree. */
    private static boolean isLocalLink(FileStatus entry) {
        return ScopedFiles.isLocal(entry.getPath()) && Files.isSymbolicLink(ScopedFiles.toLocal(entry.getPath()));
    }

    @Override
    public String describe() {
        return attribute.shown() + " " + pattern + (reach == Reach.TREE ? " and all below" : "");
    }

    /**
     * A value that chmod, chgrp or setrep gives to files.
     *
     * @param shown the step's name and its value
     */
    record FsAttribute(String shown, Setter setter) {
        /** Gives the value to one path. */
        interface Setter {
            void set(FileSystem system, Path path) throws IOException;
        }

        static FsAttribute permissions(Element step) {
            String text = step.requiredAttribute("permissions").strip();
            FsPermission permission;
            if (text.matches("[01]?[0-7]{3}")) {
                permission = new FsPermission(Short.parseShort(text, 8));
            } else if (text.matches("[-d]([-r][-w][-x]){2}[-r][-w][-xt]")) {
                permission = FsPermission.valueOf(text);
            } else {
                throw new DefinitionException(
                        step.place(), "permissions must look like 755 or -rwxr-xr-x, not '" + text + "'");
            }
            return new FsAttribute("chmod " + text, (system, path) -> system.setPermission(path, permission));
        }

        static FsAttribute group(Element step) {
            String group = step.requiredAttribute("group").strip();
            // On local disk the name becomes an argument of chown.
            if (!group.matches("[^-:][^:]*")) {
                throw new DefinitionException(step.place(), "'" + group + "' is not the name of a group");
            }
            return new FsAttribute("chgrp " + group, (system, path) -> system.setOwner(path, null, group));
        }

        static FsAttribute replication(Element step) {
            String text = step.requiredAttribute("replication-factor").strip();
            if (!text.matches("[1-9]\\d{0,3}")) {
                throw new DefinitionException(
                        step.place(), "replication-factor must lie between 1 and 9999, not '" + text + "'");
            }
            short copies = Short.parseShort(text);
            return new FsAttribute("setrep " + text, (system, path) -> system.setReplication(path, copies));
        }
    }
}
