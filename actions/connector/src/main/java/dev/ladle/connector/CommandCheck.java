package dev.ladle.connector;

import dev.ladle.engine.error.LadleException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies rules to one command. A broken rule throws a {@link LadleException}. */
public final class CommandCheck {
    private final SqoopCommand command;
    private final boolean complete;
    private final List<String> warnings = new ArrayList<>();

    /** @param complete false while a workflow is validated whose variables may still add flags, so that none is demanded */
    public CommandCheck(SqoopCommand command, boolean complete) {
        this.command = command;
        this.complete = complete;
    }

    /** While a workflow is validated, a value may still hold {@code ${...}}. */
    public SqoopCommand command() {
        return command;
    }

    public void atMostOne(List<Flag> flags) {
        List<Flag> given = flags.stream().filter(command::has).toList();
        if (given.size() > 1) {
            throw new LadleException(given.get(0) + " and " + given.get(1) + " cannot be used together");
        }
    }

    /** Refuses the flag together with any of the others. */
    public void exclude(Flag flag, Flag... others) {
        for (Flag other : others) {
            atMostOne(List.of(flag, other));
        }
    }

    public void atLeastOne(Flag... flags) {
        if (complete && Stream.of(flags).noneMatch(command::has)) {
            throw new LadleException(command.tool() + " needs "
                    + Stream.of(flags).map(Flag::toString).collect(Collectors.joining(" or ")));
        }
    }

    /** Refuses the flag without the one that it needs. */
    public void need(Flag flag, Flag needed) {
        if (complete && command.has(flag) && !command.has(needed)) {
            throw new LadleException(flag + " needs " + needed);
        }
    }

    /** For a flag that is accepted, but does not do what it seems to. */
    public void warn(String message) {
        warnings.add(message);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
