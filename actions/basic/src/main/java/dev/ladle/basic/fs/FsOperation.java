package dev.ladle.basic.fs;

import dev.ladle.engine.files.FileSystems;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;

/** One step of an fs action. Its paths are as the user wrote them. */
interface FsOperation {
    void run(FileSystems files) throws IOException;

    /** The step in a few words. */
    String describe();

    /** The path that this step may bring into being. */
    default Optional<String> creates() {
        return Optional.empty();
    }

    /** Empty for the children of {@code <fs>} that are not steps, such as {@code <name-node>}. */
    static Optional<FsOperation> of(Element step) {
        return Optional.ofNullable(
                switch (step.name()) {
                    case "mkdir" -> new MkdirOperation(path(step, "path"));
                    case "touchz" -> new TouchOperation(path(step, "path"));
                    case "delete" -> new DeleteOperation(path(step, "path"), flag(step, "skip-trash"));
                    case "move" -> new MoveOperation(path(step, "source"), path(step, "target"));
                    case "chmod" -> change(step, FsAttribute.permissions(step));
                    case "chgrp" -> change(step, FsAttribute.group(step));
                    case "setrep" ->
                        new ChangeAttribute(
                                path(step, "path"), FsAttribute.replication(step), ChangeAttribute.Reach.ITSELF);
                    default -> null;
                });
    }

    private static ChangeAttribute change(Element step, FsAttribute attribute) {
        ChangeAttribute.Reach below =
                step.child("recursive").isPresent() ? ChangeAttribute.Reach.TREE : ChangeAttribute.Reach.ENTRIES;
        return new ChangeAttribute(
                path(step, "path"), attribute, flag(step, "dir-files") ? below : ChangeAttribute.Reach.ITSELF);
    }

    private static String path(Element step, String attribute) {
        String path = step.requiredAttribute(attribute).strip();
        if (path.isEmpty()) {
            throw new DefinitionException(
                    step.place(), "<" + step.name() + "> has an empty " + attribute + ". Is a variable in it empty?");
        }
        return path;
    }

    /** Both of the action's flags are true unless given. */
    private static boolean flag(Element step, String attribute) {
        return switch (step.attribute(attribute).orElse("true").strip().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new DefinitionException(step.place(), attribute + " must be true or false");
        };
    }
}
