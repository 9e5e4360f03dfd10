package dev.ladle.schema.coordinator;

import static dev.ladle.schema.Definitions.element;
import static dev.ladle.schema.Definitions.messages;
import static dev.ladle.schema.Definitions.time;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.schema.properties.OozieJobPropertyRules;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BundleTest {
    private static final String XML = """
            <bundle-app name="b"><controls><kick-off-time>${at}</kick-off-time></controls>
            <coordinator name="one"><app-path>${bundle:conf('apps.root')}/one</app-path>
            <configuration><property><name>at</name><value>own</value></property></configuration></coordinator>
            <coordinator name="two" enabled="False"><app-path>${unset}</app-path></coordinator>
            </bundle-app>""";

    @Test
    void enabledCoordinatorsGetTheBundlesPropertiesUnderTheirOwn() {
        var properties =
                Map.of("at", "2024-01-01T00:00Z", "apps.root", "/apps", OozieJobPropertyRules.BUNDLE_PATH, "/b");
        Bundle bundle = Bundle.of(element(XML), properties, Map.of(), OozieProcessingTimeZone.UTC);
        assertThat(bundle.kickOff()).contains(time("2024-01-01T00:00Z"));
        assertThat(bundle.members())
                .extracting(Bundle.Member::properties)
                .containsExactly(
                        Map.of("at", "own", "apps.root", "/apps", OozieJobPropertyRules.COORDINATOR_PATH, "/apps/one"));
    }

    @Test
    void checkingFindsBadDatesAndRepeatedNames() {
        assertThat(Bundle.check(element(XML), Map.of(), OozieProcessingTimeZone.UTC))
                .isEmpty();
        assertThat(messages(Bundle.check(
                        element(XML.replace("two", "one")), Map.of("at", "soon"), OozieProcessingTimeZone.UTC)))
                .containsExactly(
                        "1: 'soon' is not a date such as 2024-01-31T08:00Z",
                        "4: the bundle has another coordinator named one");
    }
}
