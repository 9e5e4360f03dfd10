package dev.ladle.engine.workflow;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.Failures;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.schema.xml.Element;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** Runs an action's {@code <prepare>}, in document order. */
record PrepareStep(Element body, Workplace workplace) implements Runnable {
    @Override
    public void run() {
        for (Element step : body.child("prepare").map(Element::children).orElse(List.of())) {
            try {
                run(step.name(), step.requiredAttribute("path"), workplace.files());
            } catch (IOException | LadleException e) {
                throw new LadleException(step.place() + ": <" + step.name() + ">: " + Failures.message(e), e);
            }
        }
    }

    private void run(String operation, String path, FileSystems files) throws IOException {
        Path resolved = files.resolve(path);
        workplace.monitor().info("prepare: " + operation + " " + ScopedFiles.shown(resolved));
        if (operation.equals("delete")) {
            files.delete(path);
        } else if (!files.of(resolved).mkdirs(resolved)) {
            throw new LadleException("cannot make the directory " + ScopedFiles.shown(resolved));
        }
    }
}
