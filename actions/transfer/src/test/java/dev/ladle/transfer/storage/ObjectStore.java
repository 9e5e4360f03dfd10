package dev.ladle.transfer.storage;

import java.io.IOException;
import java.net.URI;
import java.util.EnumSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.XAttrSetFlag;

/** Local files with two traits of Azure's stores: all containers are one service, and attributes cannot be listed. */
final class ObjectStore extends RawLocalFileSystem {
    private URI container;

    @Override
    public void initialize(URI name, Configuration settings) throws IOException {
        super.initialize(name, settings);
        container = name.resolve("/");
    }

    /** The superclass asks while it is being constructed. */
    @Override
    public URI getUri() {
        return container == null ? super.getUri() : container;
    }

    @Override
    public String getCanonicalServiceName() {
        return container.getHost();
    }

    @Override
    public void setXAttr(Path file, String name, byte[] value, EnumSet<XAttrSetFlag> flags) throws IOException {
        getFileStatus(file);
    }
}
