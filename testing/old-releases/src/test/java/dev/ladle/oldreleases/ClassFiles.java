package dev.ladle.oldreleases;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Reads what classes declare and what their methods refer to, without loading them. Names are the JVM's internal ones. */
final class ClassFiles {
    private final Function<String, URL> finder;
    private final Map<String, Optional<ClassFile>> read = new HashMap<>();
    private final Map<String, Set<String>> hierarchies = new HashMap<>();

    /** @param finder gives the place of a resource, or null */
    ClassFiles(Function<String, URL> finder) {
        this.finder = finder;
    }

    /** @param members the references in each method, by name and descriptor. A field has none */
    record ClassFile(String name, List<String> supertypes, Map<String, List<Reference>> members) {}

    /** @param member a field's or method's name and descriptor; empty for a reference to the class itself */
    record Reference(String owner, String member) {
        boolean constructs() {
            return member.startsWith("<init>");
        }

        @Override
        public String toString() {
            return member.isEmpty() ? owner : owner + "." + member;
        }
    }

    Optional<ClassFile> find(String name) {
        return read.computeIfAbsent(
                name,
                absent -> Optional.ofNullable(finder.apply(name + ".class")).map(ClassFiles::parse));
    }

    /** The class, its superclasses, and then its interfaces: the order in which the JVM looks for a member. */
    Set<String> hierarchy(String name) {
        if (hierarchies.containsKey(name)) {
            return hierarchies.get(name);
        }
        Set<String> names = new LinkedHashSet<>();
        for (String next = name;
                next != null;
                next = supertypes(next).findFirst().orElse(null)) {
            names.add(next);
        }
        for (String each : List.copyOf(names)) {
            supertypes(each).skip(1).forEach(implemented -> names.addAll(hierarchy(implemented)));
        }
        hierarchies.put(name, names);
        return names;
    }

    /** The declaration that a reference to a member leads to. */
    Optional<Reference> resolve(Reference reference) {
        return (reference.constructs() ? Set.of(reference.owner()) : hierarchy(reference.owner()))
                .stream()
                        .flatMap(name -> find(name).stream())
                        .filter(type -> type.members().containsKey(reference.member()))
                        .findFirst()
                        .map(type -> new Reference(type.name(), reference.member()));
    }

    private Stream<String> supertypes(String name) {
        return find(name).stream().flatMap(type -> type.supertypes().stream());
    }

    private static ClassFile parse(URL place) {
        try (InputStream in = place.openStream()) {
            ClassReader reader = new ClassReader(in);
            Map<String, List<Reference>> members = new HashMap<>();
            reader.accept(new Members(members), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            List<String> supertypes = Stream.concat(
                            Stream.ofNullable(reader.getSuperName()), Stream.of(reader.getInterfaces()))
                    .toList();
            return new ClassFile(reader.getClassName(), supertypes, members);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Members extends ClassVisitor {
        private final Map<String, List<Reference>> members;

        Members(Map<String, List<Reference>> members) {
            super(Opcodes.ASM9);
            this.members = members;
        }

        @Override
        public FieldVisitor visitField(int access, String name, String descriptor, String signature, Object value) {
            members.put(name + descriptor, List.of());
            return null;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            List<Reference> references = new ArrayList<>();
            members.put(name + descriptor, references);
            return new References(references);
        }
    }

    private static final class References extends MethodVisitor {
        private final List<Reference> found;

        References(List<Reference> found) {
            super(Opcodes.ASM9);
            this.found = found;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            add(owner, name + descriptor);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            add(owner, name + descriptor);
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            add(type, "");
        }

        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
            if (type != null) {
                add(type, "");
            }
        }

        @Override
        public void visitLdcInsn(Object constant) {
            if (constant instanceof Type type && type.getSort() == Type.OBJECT) {
                add(type.getInternalName(), "");
            } else if (constant instanceof Handle method) {
                add(method.getOwner(), method.getName() + method.getDesc());
            }
        }

        /** A lambda or a method reference counts as a call. */
        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            Stream.of(arguments).forEach(this::visitLdcInsn);
        }

        private void add(String owner, String member) {
            if (!owner.startsWith("[")) {
                found.add(new Reference(owner, member));
            }
        }
    }
}
