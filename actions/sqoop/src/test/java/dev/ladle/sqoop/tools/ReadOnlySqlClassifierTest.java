package dev.ladle.sqoop.tools;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadOnlySqlClassifierTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*), max(id) FROM orders WHERE state IN ('new', 'delete; me');",
                "with recent as (select * from t) select \"update\" from recent -- drop it",
                "SHOW TABLES",
                "(select 1) union all (select 2)"
            })
    void recognisesPlainQueries(String sql) {
        assertThat(ReadOnlySqlClassifier.onlyReads(sql)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t",
                "VACUUM",
                "SELECT 1; VACUUM",
                "SELECT 1 DROP TABLE t",
                "SELECT * INTO copy FROM t",
                "SELECT * FROM t FOR UPDATE",
                "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone",
                "SELECT purge_orders()",
                "SELECT \"purge\" ()",
                "SELECT audit.count(1)",
                "SELECT ids.nextval FROM dual",
                "SELECT NEXT VALUE FOR ids",
                "SELECT 'a\\'' , purge() -- '",
                "SELECT 1--purge()",
                "SELECT /*! purge() */ 1",
                ""
            })
    void takesAllElseForAWrite(String sql) {
        assertThat(ReadOnlySqlClassifier.onlyReads(sql)).isFalse();
    }
}
