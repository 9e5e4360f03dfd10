package dev.ladle.cassandra.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.cassandra.table.CqlToSqlColumnMapping.Part;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CqlToSqlColumnMappingTest {
    @Test
    void readsEachKindOfItemWithOrWithoutBlanks() {
        assertThat(CqlToSqlColumnMapping.parseAll("id:order id, name ,\n m : [ 12:00:00 : a, b ] ,"))
                .containsExactly(
                        new CqlToSqlColumnMapping("id", List.of(new Part(Optional.empty(), "order id")), false),
                        CqlToSqlColumnMapping.byName("name"),
                        new CqlToSqlColumnMapping(
                                "m",
                                List.of(new Part(Optional.of("12:00:00"), "a"), new Part(Optional.empty(), "b")),
                                true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"l:[a,b", "l:[]", "l:[a,]", "l:[[a]]", "l:[a]b", "a:", ":a", "a:b:c", ",a", "m:[k:]"})
    void saysWhereItCannotGoOn(String rest) {
        assertThatThrownBy(() -> CqlToSqlColumnMapping.parseAll("id:id," + rest))
                .hasMessageContaining("from '" + rest + "' on");
    }
}
