package dev.ladle.app.console.page;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.Map;

/** Turns views into replies. The templates are compiled by the build, and escape every value for where it stands. */
public final class Templates {

    /** No inline script or style, nothing from another origin, and no framing. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    private final TemplateEngine engine = TemplateEngine.createPrecompiled(ContentType.Html);

    public void render(io.javalin.http.Context context, PageContext visit, PageView view) {
        StringOutput html = new StringOutput();
        engine.render(view.template(), Map.<String, Object>of("visit", visit, "view", view), html);
        context.header("Content-Security-Policy", POLICY)
                .header("Referrer-Policy", "same-origin")
                .contentType("text/html; charset=utf-8")
                .result(html.toString());
    }
}
