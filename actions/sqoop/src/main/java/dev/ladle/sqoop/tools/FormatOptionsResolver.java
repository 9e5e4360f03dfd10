package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.options.FormatFlags;
import dev.ladle.transfer.codegen.RecordClassJar;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.TextDialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The format options of a command: its flags, over what the class in its {@code --jar-file} was generated with. */
final class FormatOptionsResolver {
    private FormatOptionsResolver() {}

    static FormatOptions output(ToolInvocation call) throws IOException {
        return call.format(baseDialect(call));
    }

    static FormatOptions input(ToolInvocation call) throws IOException {
        TextDialect text = FormatFlags.inputDialect(call.command(), baseDialect(call));
        return FormatFlags.of(
                call.command(), text, call.workplace().settings(), call.zones().files());
    }

    static String missingJar(Path jar) {
        return Flag.JAR_FILE + " names " + jar
                + ", which does not exist. 'sqoop codegen' writes one; imports generate no code";
    }

    private static TextDialect baseDialect(ToolInvocation call) throws IOException {
        if (!call.command().has(Flag.JAR_FILE)) {
            return TextDialect.defaults();
        }
        String className = call.command().required(Flag.CLASS_NAME);
        Path jar = call.localFile(call.command().required(Flag.JAR_FILE));
        if (!Files.isRegularFile(jar)) {
            throw new LadleException(missingJar(jar));
        }
        call.workplace().monitor().info("Taking the delimiters from " + className + ". Its code is not run");
        return RecordClassJar.describe(jar, className, call.zones().files())
                .options()
                .text();
    }
}
