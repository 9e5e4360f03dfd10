package dev.ladle.transfer.database.mysql;

import java.sql.SQLDataException;
import java.util.Calendar;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.DataType;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.MutableInt;
import org.mariadb.jdbc.plugin.Codec;

/** A plug-in for MariaDB's driver that shows a value where it lies in its row's packet. It decodes nothing else. */
public final class MariaDbRawValueCodec implements Codec<MariaDbRawValueCodec.Packet> {
    @Override
    public String className() {
        return Packet.class.getName();
    }

    @Override
    public boolean canDecode(ColumnDecoder column, Class<?> type) {
        return type == Packet.class;
    }

    @Override
    public boolean canEncode(Object value) {
        return false;
    }

    @Override
    public Packet decodeText(
            ReadableByteBuf buffer, MutableInt length, ColumnDecoder column, Calendar calendar, Context context) {
        Packet packet = new Packet(buffer.buf(), buffer.pos(), length.get());
        buffer.skip(length.get());
        return packet;
    }

    @Override
    public Packet decodeBinary(
            ReadableByteBuf buffer, MutableInt length, ColumnDecoder column, Calendar calendar, Context context)
            throws SQLDataException {
        throw new SQLDataException("Only packets of the text protocol can be read");
    }

    @Override
    public void encodeText(Writer encoder, Context context, Packet value, Calendar calendar, Long length)
            throws SQLDataException {
        throw new SQLDataException("Packets cannot be written");
    }

    @Override
    public void encodeBinary(Writer encoder, Context context, Packet value, Calendar calendar, Long length)
            throws SQLDataException {
        throw new SQLDataException("Packets cannot be written");
    }

    @Override
    public int getApproximateTextProtocolLength(Packet value, Long length) {
        return value.length;
    }

    @Override
    public int getBinaryEncodeType() {
        return DataType.BLOB.get();
    }

    /** A row's bytes, and the place of one value in them. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Packet(byte[] bytes, int start, int length) {}
}
