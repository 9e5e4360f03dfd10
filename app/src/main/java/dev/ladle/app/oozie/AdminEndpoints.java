package dev.ladle.app.oozie;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.control.RunControl;
import java.util.Objects;

/** The server's mode and version. */
final class AdminEndpoints {
    private final RunControl control;

    AdminEndpoints(RunControl control) {
        this.control = control;
    }

    void status(OozieRequest call) {
        call.reply(OozieJson.object().put("systemMode", control.safeMode() ? "SAFEMODE" : "NORMAL"));
    }

    void setMode(OozieRequest call) {
        control.setSafeMode(
                call.caller(),
                switch (call.required("systemmode")) {
                    case "NORMAL" -> false;
                    // Oozie's two modes differ in whether jobs go on. Here they always do.
                    case "SAFEMODE", "NOWEBSERVICE" -> true;
                    default -> throw call.invalid("systemmode", "NORMAL, SAFEMODE or NOWEBSERVICE");
                });
    }

    void version(OozieRequest call) {
        String version = "Ladle "
                + Objects.requireNonNullElse(
                        AdminEndpoints.class.getPackage().getImplementationVersion(), "(not packaged)");
        ObjectNode json = OozieJson.object().put("buildVersion", version);
        json.putObject("buildInfo").put("build.version", version);
        call.reply(json);
    }
}
