package dev.ladle.schema.time;

import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Place;
import java.text.ParseException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/**
 * Five cron fields in Quartz's dialect, matched against a zone's wall clock.
 *
 * <p>When the clocks change, a schedule for every hour follows elapsed time. Any other fires once for a time that
 * occurs twice, at its first occurrence, and fires for a time that is skipped at the moment of the change.
 *
 * @param text the five fields
 */
public record CronSchedule(String text, ZoneId zone, List<CronExpression> alternatives, boolean everyHour)
        implements NominalTimeSchedule {

    public static CronSchedule parse(String text, ZoneId zone, Place place) {
        String[] fields = text.trim().split("\\s+", -1);
        if (fields.length != 5) {
            throw new DefinitionException(
                    place,
                    "the frequency '" + text + "' is not a number of minutes, a function such as ${coord:days(1)}, or "
                            + "five cron fields (minute, hour, day of month, month, day of week)");
        }
        boolean anyDate = fields[2].matches("[*?]");
        boolean anyWeekday = fields[4].matches("[*?]");
        try {
            // Quartz takes a day of the month or of the week, not both. Cron means either.
            var alternatives = new ArrayList<CronExpression>();
            if (anyWeekday || !anyDate) {
                alternatives.add(expression(fields, anyDate ? "*" : fields[2], "?"));
            }
            if (!anyWeekday) {
                alternatives.add(expression(fields, "?", fields[4]));
            }
            return new CronSchedule(
                    String.join(" ", fields), zone, List.copyOf(alternatives), fields[1].matches("\\*|[*0]/1|0-23"));
        } catch (ParseException e) {
            String hint = String.valueOf(e.getMessage()).contains("Day-of-Week") ? " (1 is Sunday, 7 is Saturday)" : "";
            throw new DefinitionException(
                    place, "the cron frequency '" + text + "' is wrong: " + e.getMessage() + hint);
        }
    }

    private static CronExpression expression(String[] fields, String date, String weekday) throws ParseException {
        var expression = new CronExpression(String.join(" ", "0", fields[0], fields[1], date, fields[3], weekday));
        expression.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
        return expression;
    }

    @Override
    public Optional<Instant> after(Instant time) {
        return everyHour ? afterByElapsedTime(time) : afterByWallClock(time);
    }

    private Optional<Instant> afterByWallClock(Instant time) {
        Optional<LocalDateTime> local = match(LocalDateTime.ofInstant(time, zone));
        while (local.isPresent() && !firing(local.get()).isAfter(time)) {
            local = match(local.get());
        }
        return local.map(this::firing);
    }

    private Instant firing(LocalDateTime local) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return change != null && change.isGap()
                ? change.getInstant()
                : local.atZone(zone).toInstant();
    }

    private Optional<Instant> afterByElapsedTime(Instant time) {
        Instant from = time.plusMillis(1);
        while (true) {
            ZoneOffset offset = zone.getRules().getOffset(from);
            ZoneOffsetTransition change = zone.getRules().nextTransition(from);
            Optional<Instant> next =
                    match(LocalDateTime.ofInstant(from.minusMillis(1), offset)).map(local -> local.toInstant(offset));
            if (next.isEmpty() || change == null || next.get().isBefore(change.getInstant())) {
                return next;
            }
            from = change.getInstant();
        }
    }

    /** Quartz sees wall-clock times as UTC, which keeps its own handling of clock changes out of the result. */
    private Optional<LocalDateTime> match(LocalDateTime after) {
        Date from = Date.from(after.toInstant(ZoneOffset.UTC));
        return alternatives.stream()
                .flatMap(expression -> Stream.ofNullable(expression.getNextValidTimeAfter(from)))
                .map(date -> LocalDateTime.ofInstant(date.toInstant(), ZoneOffset.UTC))
                .min(Comparator.naturalOrder());
    }

    @Override
    public String toString() {
        return "cron " + text + " in " + (zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone);
    }
}
