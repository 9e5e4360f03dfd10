package dev.ladle.app.console.page;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;

/** The files that every page uses. They hold nothing of the installation, so the login page may have them too. */
public final class StaticAssets {

    public static final Asset STYLE = new Asset("console.css", "text/css; charset=utf-8");
    public static final Asset SCRIPT = new Asset("console.js", "text/javascript; charset=utf-8");
    public static final Asset ICON = new Asset("icon.svg", "image/svg+xml");

    private StaticAssets() {}

    public static List<Asset> all() {
        return List.of(STYLE, SCRIPT, ICON);
    }

    /** One file. Links to it name its checksum, so that browsers can keep it until an upgrade changes it. */
    public static final class Asset {

        private final String name;
        private final String type;
        private final byte[] content;
        private final String checksum;

        private Asset(String name, String type) {
            this.name = name;
            this.type = type;
            try (InputStream resource = StaticAssets.class.getResourceAsStream("/dev/ladle/app/console/" + name)) {
                this.content = Objects.requireNonNull(resource, name).readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            CRC32 crc = new CRC32();
            crc.update(content);
            this.checksum = Long.toHexString(crc.getValue());
        }

        public String path() {
            return "/assets/" + name;
        }

        public String href() {
            return PageLink.of(path()).with("v", checksum).href();
        }

        public void serve(io.javalin.http.Context context) {
            context.header("Cache-Control", "max-age=31536000, immutable")
                    .contentType(type)
                    .result(content);
        }
    }
}
