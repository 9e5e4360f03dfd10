package dev.ladle.app.console;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import java.util.Locale;
import java.util.Map;

/** Renders views as HTML. The templates are compiled by the build, and escape every value for where it stands. */
public final class PageTemplates {

    /** No inline script or style, nothing from another origin, and no framing. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    private final TemplateEngine engine = TemplateEngine.createPrecompiled(ContentType.Html);

    public void render(Context context, PageRequestContext visit, PageView view) {
        String template =
                view.getClass().getSimpleName().replace("View", ".jte").toLowerCase(Locale.ROOT);
        StringOutput html = new StringOutput();
        engine.render(template, Map.<String, Object>of("visit", visit, "view", view), html);
        context.header("Content-Security-Policy", POLICY)
                .header("Referrer-Policy", "same-origin")
                .contentType("text/html; charset=utf-8")
                .result(html.toString());
    }

    /** What a page shows. A {@code RunsView} is printed by {@code runs.jte}, which takes {@code visit} and {@code view}. */
    public interface PageView {}
}
