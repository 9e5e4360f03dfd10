package dev.ladle.basic.email;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.ContentType;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.ParseException;
import java.io.UnsupportedEncodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the parts of an email action that become headers. No text in them can start another header. */
final class EmailHeaders {
    private static final Pattern BREAKS = Pattern.compile("\\s*[\\p{Cc}\\u2028\\u2029][\\s\\p{Cc}]*");

    private EmailHeaders() {}

    /** An error message, which many subjects quote, may have several lines. */
    static String oneLine(String text) {
        return BREAKS.matcher(text).replaceAll(" ");
    }

    static List<InternetAddress> addresses(Element list) {
        try {
            return addresses(list.text());
        } catch (AddressException e) {
            throw new DefinitionException(
                    list.place(),
                    "<" + list.name() + "> must hold addresses separated by commas, not '" + oneLine(list.text())
                            + "': " + e.getMessage());
        }
    }

    static List<InternetAddress> addresses(String list) throws AddressException {
        List<InternetAddress> addresses = new ArrayList<>();
        for (InternetAddress parsed : InternetAddress.parse(oneLine(list), true)) {
            // "Bcc: x@y;" is a group by the standard, and would name a recipient.
            if (parsed.isGroup() || !parsed.getAddress().chars().allMatch(c -> c > ' ' && c < 127)) {
                throw new AddressException("not a plain address");
            }
            try {
                // Built anew, because a parsed name is written as it came, unencoded.
                addresses.add(new InternetAddress(parsed.getAddress(), parsed.getPersonal(), UTF_8.name()));
            } catch (UnsupportedEncodingException e) {
                throw new IllegalStateException(e);
            }
        }
        return addresses;
    }

    /** The body is always sent in UTF-8, which can hold any text. */
    static String contentType(Element type) {
        try {
            ContentType parsed = new ContentType(type.text().isEmpty() ? "text/plain" : oneLine(type.text()));
            if (parsed.match("multipart/*") || parsed.match("message/*")) {
                throw new ParseException("the body is text, not a message with headers of its own");
            }
            parsed.setParameter("charset", UTF_8.name());
            return parsed.toString();
        } catch (ParseException e) {
            throw new DefinitionException(
                    type.place(), "<content_type> must be a type such as text/html: " + e.getMessage());
        }
    }
}
