package dev.ladle.transfer.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.storage.Location;
import java.util.List;
import java.util.regex.Pattern;

/** Recognises files that are neither text nor in an installed format, and refuses them with the name of their format. */
final class UnsupportedFileFormatGuard {
    /** Enough to reach the signature of a tar archive. */
    static final int HEAD_LENGTH = 512;

    private static final String SAVE = ", which Ladle does not read. Save the sheet as CSV in UTF-8.";
    private static final String UNPACK = ", which Ladle does not read. Unpack it first.";
    private static final String REWRITE =
            ", which Ladle does not read. Write it again as delimited text, Avro, Parquet or ORC.";

    /** Matched against the first bytes, with one character for each. None fits the start of a line of text. */
    private static final List<Signature> BY_CONTENT = List.of(
            signature("PK\3\4.*(\\[Content_Types]\\.xml|xl/|docProps/|_rels/)", "an Excel workbook (xlsx)" + SAVE),
            signature("PK\3\4.*opendocument", "an OpenDocument spreadsheet (ods)" + SAVE),
            signature("\\xd0\\xcf\\x11\\xe0", "an Excel workbook (xls)" + SAVE),
            signature("PK(\3\4|\5\6|\7\b)", "a zip archive" + UNPACK),
            signature(".{257}ustar(\0|  \0)", "a tar archive" + UNPACK),
            signature("7z\\xbc\\xaf", "a 7z archive" + UNPACK),
            signature("Rar!\\x1a\7", "a RAR archive" + UNPACK),
            signature("\\x1f\\x9d", "compressed with compress (.Z)" + UNPACK),
            signature("LZIP\1[\\x0c-\\x1d]", "compressed with lzip" + UNPACK),
            signature("]\0\0", "compressed with lzma" + UNPACK),
            signature("\\xff\6\0\0sNaPpY|\\x82SNAPPY\0", "Snappy in another framing than Hadoop's" + UNPACK),
            signature("RCF\1\0|RCF\1\1.org\\.", "an RCFile" + REWRITE),
            signature("SEQ[\1-\5].org\\.", "a SequenceFile from before version 6" + REWRITE),
            signature("ARROW1\0|\\xff{4}.{2}\0\0", "an Arrow or Feather file" + REWRITE),
            signature("PARE.*\0", "encrypted Parquet" + REWRITE),
            signature("SQLite format 3\0", "an SQLite database" + REWRITE),
            signature("PGDMP\1[\\x0a-\\x14][\0\1]", "an archive of pg_dump" + REWRITE),
            signature("%PDF-\\d\\.\\d", "a PDF document" + REWRITE),
            signature("Obj\1.{1,300}avro\\.", "Avro inside a compressed file" + UNPACK),
            signature("PAR1\\x15", "Parquet inside a compressed file" + UNPACK),
            signature("SEQ\6.*\0", "a SequenceFile inside a compressed file" + UNPACK),
            signature(
                    "ORC.{0,12}[\0\\x08\\x12]",
                    "ORC, which needs ladle-hive on the class path and no outer compression."),
            misnamed("\\x1f\\x8b", Codec.GZIP),
            misnamed("BZh\\d1AY&SY", Codec.BZIP2),
            misnamed("x[\\x9c\\xda]", Codec.DEFLATE),
            misnamed("\\(\\xb5/\\xfd", Codec.ZSTD),
            misnamed("\4\"M\\x18", Codec.LZ4),
            misnamed("\\x89LZO", Codec.LZOP),
            misnamed("\\xfd7zXZ", Codec.XZ));

    /** Brotli has no signature, and a workbook's may come late. */
    private static final List<Signature> BY_NAME = List.of(
            signature(".*\\.(br|brotli)$", "compressed with brotli" + UNPACK),
            signature(".*\\.(gpg|pgp)$", "encrypted with PGP" + UNPACK),
            signature(".*\\.xls[xmb]$", "an Excel workbook (xlsx)" + SAVE));

    private UnsupportedFileFormatGuard() {}

    static void refuse(Location file, byte[] head) {
        refuse(file, BY_NAME, file.name());
        refuse(file, BY_CONTENT, new String(head, ISO_8859_1));
    }

    private static void refuse(Location file, List<Signature> signatures, String evidence) {
        for (Signature signature : signatures) {
            if (signature.start().matcher(evidence).lookingAt()) {
                throw new TransferException(file + " is " + signature.description());
            }
        }
    }

    private static Signature misnamed(String start, Codec codec) {
        return signature(
                start,
                "compressed with " + codec.label() + ". As for Hadoop, it must then be compressed only once, and its"
                        + " name must end in " + codec.extension() + ".");
    }

    private static Signature signature(String start, String description) {
        return new Signature(Pattern.compile(start, Pattern.DOTALL), description);
    }

    private record Signature(Pattern start, String description) {}
}
