package dev.ladle.basic.program;

import dev.ladle.engine.action.Finding;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.schema.xml.Element;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A tool that the user installs, such as Spark. A setting, or else an environment variable, names its directory.
 * A relative directory lies in one of the action's archives.
 *
 * @param missing says what a directory on this machine lacks, if anything
 */
public record InstalledTool(String name, String setting, String variable, Function<Path, Optional<String>> missing) {
    /** The tool's directory where the program runs. */
    public Path home(ProgramLauncher launcher) {
        Workplace workplace = launcher.context().workplace();
        Path home = find(workplace.settings(), workplace.environment()).orElseThrow(() -> new LadleException(advice()));
        if (!launcher.inContainer()) {
            problemHere(home).ifPresent(problem -> {
                throw new LadleException(problem);
            });
        }
        return home;
    }

    public List<Finding> check(Element body, Settings settings, Map<String, String> environment) {
        return find(settings, environment).map(this::problemHere).orElse(Optional.of(advice())).stream()
                .map(problem -> Finding.unsupported(body.place(), "no " + name + " installation", problem))
                .toList();
    }

    private Optional<Path> find(Settings settings, Map<String, String> environment) {
        return settings.text(setting)
                .or(() -> Optional.ofNullable(environment.get(variable)))
                .filter(directory -> !directory.isBlank())
                .map(Path::of);
    }

    private Optional<String> problemHere(Path home) {
        return Optional.of(home).filter(Path::isAbsolute).flatMap(missing).map(what -> what + ". " + advice());
    }

    private String advice() {
        return "Ladle ships no " + name + ": set " + variable + " or " + setting + " to the directory of yours";
    }
}
