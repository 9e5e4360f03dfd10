package dev.ladle.testing;

import dev.ladle.testing.TestDatabase.Kind;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/**
 * Runs a test once for each kind of database, which it gets as its first parameter. The build runs the tests tagged
 * {@code each-mysql-driver} a second time with Connector/J on the class path, and this then gives only MySQL.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Tag("servers")
@Tag("each-mysql-driver")
@ParameterizedTest
@ArgumentsSource(OnDatabases.Source.class)
public @interface OnDatabases {
    /** Whether H2 is among them, beside the servers. */
    boolean h2() default false;

    /** Whether PostgreSQL is among them, beside MariaDB and MySQL. */
    boolean postgresql() default true;

    /** The values of the test's second parameter, if it has one. It runs with each of them on each database. */
    String[] with() default {};

    /** Makes the arguments. */
    final class Source extends AnnotationBasedArgumentsProvider<OnDatabases> {
        /** Whether this is the run with Connector/J. */
        public static final boolean CONNECTOR_J = Boolean.getBoolean("test.connector-j");

        @Override
        protected Stream<Arguments> provideArguments(
                ParameterDeclarations parameters, ExtensionContext context, OnDatabases chosen) {
            List<String> values = List.of(chosen.with());
            return Arrays.stream(Kind.values())
                    .filter(kind -> switch (kind) {
                        case MYSQL -> true;
                        case MARIADB -> !CONNECTOR_J;
                        case POSTGRESQL -> !CONNECTOR_J && chosen.postgresql();
                        case H2 -> !CONNECTOR_J && chosen.h2();
                    })
                    .flatMap(kind -> values.isEmpty()
                            ? Stream.of(Arguments.of(kind))
                            : values.stream().map(value -> Arguments.of(kind, value)));
        }
    }
}
