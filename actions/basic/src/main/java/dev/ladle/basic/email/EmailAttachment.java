package dev.ladle.basic.email;

import dev.ladle.engine.files.FileSystems;
import jakarta.activation.DataHandler;
import jakarta.activation.DataSource;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeBodyPart;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLConnection;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file on any file system, read only while the message is being sent. */
final class EmailAttachment implements DataSource {
    private final FileSystem fileSystem;
    private final Path path;

    private EmailAttachment(FileSystem fileSystem, Path path) {
        this.fileSystem = fileSystem;
        this.path = path;
    }

    /** Fails unless the file can be read, so that no message leaves without it. */
    static EmailAttachment open(String name, FileSystems files) throws IOException {
        Path path = files.resolveForReading(name);
        FileSystem fileSystem = files.of(path);
        if (fileSystem.getFileStatus(path).isDirectory()) {
            throw new IOException("it is a directory");
        }
        fileSystem.open(path).close();
        return new EmailAttachment(fileSystem, path);
    }

    MimeBodyPart part() throws MessagingException {
        MimeBodyPart part = new MimeBodyPart();
        part.setDataHandler(new DataHandler(this));
        part.setDisposition(MimeBodyPart.ATTACHMENT);
        part.setFileName(getName());
        // Any other encoding lets a mail server change the line ends.
        part.setHeader("Content-Transfer-Encoding", "base64");
        return part;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return fileSystem.open(path);
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        throw new IOException("an attachment is only read");
    }

    @Override
    public String getContentType() {
        String guessed = URLConnection.guessContentTypeFromName(getName());
        return guessed == null || guessed.startsWith("message/") ? "application/octet-stream" : guessed;
    }

    @Override
    public String getName() {
        return EmailHeaders.oneLine(path.getName());
    }
}
