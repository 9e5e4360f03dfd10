package dev.ladle.app.sqoop2.forms;

import static dev.ladle.app.http.JsonReplies.object;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.sqoop2.forms.Sqoop2FormCatalog.FormValues;
import java.util.Arrays;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.stream.Stream;

/** Each connection and job has forms of the connector, and forms of the framework. */
public enum Sqoop2FormCategory {
    CONNECTOR,
    FRAMEWORK;

    /** Puts this part's empty forms into the description of its owner. */
    public ObjectNode describe(ObjectNode owner) {
        owner.set("con-forms", Sqoop2FormCatalog.CONNECTION.json(this, FormValues.NONE));
        ObjectNode jobs = owner.putObject("job-forms");
        Stream.of(Sqoop2FormCatalog.IMPORT, Sqoop2FormCatalog.EXPORT)
                .forEach(forms -> jobs.set(forms.name(), forms.json(this, FormValues.NONE)));
        return owner;
    }

    /** The label and help of each form and input. */
    public ObjectNode labels() {
        ResourceBundle bundle = ResourceBundle.getBundle(Sqoop2FormCategory.class.getPackageName() + ".labels");
        ObjectNode labels = object();
        Arrays.stream(Sqoop2FormInput.values())
                .filter(input -> input.part() == this)
                .flatMap(input -> Stream.of(input.form(), input.key()))
                .flatMap(name -> Stream.of(name + ".label", name + ".help"))
                .forEach(key -> labels.put(key, bundle.getString(key)));
        return labels;
    }

    String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
