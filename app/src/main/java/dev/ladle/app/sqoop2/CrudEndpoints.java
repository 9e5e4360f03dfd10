package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;

/** The calls that connections and jobs both have. Each returns its reply. */
interface CrudEndpoints {

    /** One, or all. */
    JsonNode read();

    JsonNode create();

    JsonNode update();

    JsonNode enable(boolean on);

    JsonNode delete();
}
