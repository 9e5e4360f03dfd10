package dev.ladle.app.api;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes what programs may rely on in a type, as lines of text, and compares such descriptions. */
final class ApiSignatures {
    /** Starts the line of a method that every implementation must have. */
    private static final String ABSTRACT = "abstract ";

    private static final String EXTENSIBLE = "extensible";

    private ApiSignatures() {}

    /** Inherited members count as the type's own, so one may move to a supertype. */
    static Set<String> of(Class<?> type) {
        Set<String> lines = new TreeSet<>();
        if (!Modifier.isPublic(type.getModifiers())) {
            return lines;
        }
        lines.add(type.isInterface() ? "interface" : "class");
        boolean extensible = !Modifier.isFinal(type.getModifiers())
                && !type.isSealed()
                && (type.isInterface() || type.getConstructors().length > 0);
        if (extensible) {
            lines.add(EXTENSIBLE);
        }
        supertypes(type).forEach(supertype -> lines.add("is a " + supertype.getName()));
        for (Field field : type.getFields()) {
            lines.add(staticOr(field.getModifiers()) + name(field.getGenericType()) + " " + field.getName());
        }
        for (Constructor<?> constructor : type.getConstructors()) {
            lines.add("new" + parameters(constructor));
        }
        for (Method method : type.getMethods()) {
            String call = method.getName() + parameters(method);
            if (method.isBridge() || call.matches("toString\\(\\)|hashCode\\(\\)|equals\\(Object\\)")) {
                continue;
            }
            if (!method.getDeclaringClass().getName().startsWith("java.")) {
                lines.add(staticOr(method.getModifiers()) + name(method.getGenericReturnType()) + " " + call);
            }
            if (extensible && Modifier.isAbstract(method.getModifiers())) {
                lines.add(ABSTRACT + call);
            }
        }
        return lines;
    }

    /** The changes that would break a program written against the earlier description. */
    static List<String> breaks(Set<String> earlier, Set<String> now) {
        List<String> breaks = new ArrayList<>();
        earlier.stream()
                .filter(line -> !line.startsWith(ABSTRACT) && !now.contains(line))
                .forEach(line -> breaks.add("removed or changed: " + line));
        now.stream()
                .filter(line -> line.startsWith(ABSTRACT) && earlier.contains(EXTENSIBLE) && !earlier.contains(line))
                .forEach(line -> breaks.add("new: " + line));
        return breaks;
    }

    /** Reads a type's name at the start of a line, and its description from the indented lines below. */
    static Map<String, Set<String>> parse(List<String> file) {
        Map<String, Set<String>> types = new TreeMap<>();
        Set<String> lines = new TreeSet<>();
        for (String line : file) {
            if (line.startsWith(" ")) {
                lines.add(line.strip());
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                lines = types.computeIfAbsent(line, name -> new TreeSet<>());
            }
        }
        return types;
    }

    static String format(Class<?> type) {
        return of(type).stream().collect(Collectors.joining("\n  ", type.getName() + "\n  ", "\n"));
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .filter(supertype -> supertype != Object.class && supertype != Record.class)
                .flatMap(supertype -> supertype.getName().startsWith("java.")
                        ? Stream.of(supertype)
                        : Stream.concat(Stream.of(supertype), supertypes(supertype)));
    }

    private static String staticOr(int modifiers) {
        return Modifier.isStatic(modifiers) ? "static " : "";
    }

    private static String parameters(Executable member) {
        String thrown = names(member.getGenericExceptionTypes());
        return "(" + names(member.getGenericParameterTypes()) + (member.isVarArgs() ? "..." : "") + ")"
                + (thrown.isEmpty() ? "" : " throws " + thrown);
    }

    private static String names(Type[] types) {
        return Stream.of(types).map(ApiSignatures::name).collect(Collectors.joining(", "));
    }

    private static String name(Type type) {
        return type.getTypeName().replaceAll("\\bjava\\.(lang|util|time)\\.(?=[A-Z])|\\bdev\\.ladle\\.", "");
    }
}
