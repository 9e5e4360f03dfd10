package dev.ladle.sqoop.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.engine.error.LadleException;
import dev.ladle.schema.text.InvisibleCharacters;
import dev.ladle.transfer.work.UserErrors;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the text files that flags name: options, passwords and driver parameters. */
public final class FlagFileReader {
    private static final int LIMIT_BYTES = 1 << 20;

    private FlagFileReader() {}

    /** The role names the file in errors, as in "options file". */
    public static String read(String role, Path file) {
        return read(role + " " + file, () -> Files.newInputStream(file));
    }

    /** Returns UTF-8 text without its byte-order mark. */
    public static String read(String description, UserErrors.FileWork<InputStream> source) {
        try (InputStream in = source.run()) {
            byte[] bytes = in.readNBytes(LIMIT_BYTES + 1);
            if (bytes.length > LIMIT_BYTES) {
                throw new LadleException("The " + description + " is over the limit of 1 MiB");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            // UTF-16 without a byte-order mark decodes as UTF-8 in which every second character is NUL.
            if (text.indexOf(0) >= 0) {
                throw new CharacterCodingException();
            }
            return InvisibleCharacters.withoutByteOrderMark(text);
        } catch (CharacterCodingException e) {
            throw new LadleException("The " + description + " is not UTF-8 text. Save it as UTF-8", e);
        } catch (NoSuchFileException | FileNotFoundException e) {
            throw new LadleException("The " + description + " does not exist", e);
        } catch (AccessDeniedException e) {
            throw new LadleException("Cannot read the " + description + ": permission denied", e);
        } catch (IOException e) {
            throw new LadleException("Cannot read the " + description + ": " + e.getMessage(), e);
        }
    }
}
