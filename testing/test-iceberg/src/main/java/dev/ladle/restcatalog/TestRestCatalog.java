package dev.ladle.restcatalog;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** Serves Iceberg's own implementation of the protocol to those who have the token. Arguments: port, warehouse. */
public final class TestRestCatalog {
    private TestRestCatalog() {}

    public static void main(String[] arguments) throws Exception {
        JdbcCatalog tables = new JdbcCatalog();
        tables.initialize(
                "test",
                Map.of(
                        "uri", "jdbc:h2:mem:catalog;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE",
                        "jdbc.schema-version", "V1",
                        "jdbc.strict-mode", "true",
                        "warehouse", arguments[1],
                        "io-impl", "org.apache.iceberg.aws.s3.S3FileIO",
                        "http-client.type", "urlconnection",
                        "s3.endpoint", variable("S3_ENDPOINT"),
                        "s3.path-style-access", "true",
                        "s3.access-key-id", variable("S3_ACCESS_KEY"),
                        "s3.secret-access-key", variable("S3_SECRET_KEY")));
        ServletContextHandler context = new ServletContextHandler();
        context.addFilter(new TokenFilter(variable("ICEBERG_TOKEN")), "/*", EnumSet.of(DispatcherType.REQUEST));
        context.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(tables)), "/*");
        Server server =
                new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])));
        server.setHandler(context);
        server.start();
    }

    private static String variable(String name) {
        return Objects.requireNonNull(System.getenv(name), name);
    }

    /** A refusal repeats what it was sent, as careless servers do, so that tests see whether a client shows that. */
    private record TokenFilter(String token) implements Filter {
        @Override
        public void doFilter(ServletRequest in, ServletResponse out, FilterChain next)
                throws IOException, ServletException {
            HttpServletRequest request = (HttpServletRequest) in;
            HttpServletResponse response = (HttpServletResponse) out;
            if (request.getRequestURI().endsWith("/oauth/tokens")) {
                String secret = request.getParameter("client_secret");
                if (token.equals(secret)) {
                    reply(response, 200, "{'access_token':'" + token + "','token_type':'bearer'}");
                } else {
                    reply(response, 401, "{'error':'invalid_client','error_description':'Unknown: " + secret + "'}");
                }
                return;
            }
            String given = request.getHeader("Authorization");
            if (("Bearer " + token).equals(given)) {
                next.doFilter(request, response);
            } else {
                reply(
                        response,
                        401,
                        "{'error':{'code':401,'type':'NotAuthorizedException','message':'Unknown: " + given + "'}}");
            }
        }

        private static void reply(HttpServletResponse response, int status, String json) throws IOException {
            response.setStatus(status);
            response.setContentType("application/json");
            response.getWriter().write(json.replace('\'', '"'));
        }
    }
}
