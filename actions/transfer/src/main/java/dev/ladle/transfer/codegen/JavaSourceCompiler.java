package dev.ladle.transfer.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.storage.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.apache.hadoop.io.Writable;

/** Compiles one source file against Hadoop, for Java 8, which many clusters still run. */
final class JavaSourceCompiler {
    private JavaSourceCompiler() {}

    /** Returns the class files by their paths in a jar. */
    static Map<String, byte[]> compile(Path source) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new TransferException(
                    "Wrote " + source + " but cannot compile it: this Java has no compiler. Use a JDK.");
        }
        Map<String, byte[]> classes = new TreeMap<>();
        StringWriter messages = new StringWriter();
        String hadoop = SharedInstallationServices.locationOf(Writable.class).toString();
        List<String> options =
                List.of("--release", "8", "-nowarn", "-proc:none", "-implicit:none", "-classpath", hadoop);
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
            JavaFileManager collecting = new Collecting(files, classes);
            if (!compiler.getTask(messages, collecting, null, options, null, files.getJavaFileObjects(source))
                    .call()) {
                throw new TransferException(
                        source + " does not compile. Try another " + TransferOption.CLASS_NAME + ".\n" + messages);
            }
        }
        return classes;
    }

    /** Keeps the output in memory, so that a jar gets this class and no older one from the same directory. */
    private static final class Collecting extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, byte[]> classes;

        Collecting(JavaFileManager files, Map<String, byte[]> classes) {
            super(files);
            this.classes = classes;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            String path = className.replace('.', '/') + kind.extension;
            return new SimpleJavaFileObject(Path.of(path).toUri(), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            classes.put(path, toByteArray());
                        }
                    };
                }
            };
        }
    }
}
