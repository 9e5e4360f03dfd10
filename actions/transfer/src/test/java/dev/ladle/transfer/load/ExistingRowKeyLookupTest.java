package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.column.StandardTypes;
import dev.ladle.transfer.row.Row;
import java.sql.Types;
import org.junit.jupiter.api.Test;

class ExistingRowKeyLookupTest {
    @Test
    void onlyTheBlanksAtTheVeryEndOfAKeyArePadding() {
        ColumnType type = StandardTypes.of(new DeclaredColumn("code", Types.CHAR, "CHAR", 4, 0, false));
        Row keys = new Row(2);
        keys.add("a \n");
        keys.add("a \n ");

        assertThat(ExistingRowKeyLookup.unpadded(type, keys, 0)).isEqualTo("a \n");
        assertThat(ExistingRowKeyLookup.unpadded(type, keys, 1)).isEqualTo("a \n");
    }
}
