package dev.ladle.schema.expression;

import dev.ladle.schema.expression.ElFunctionRegistry.FunctionArguments;
import jakarta.el.ELContext;
import jakarta.el.ELException;
import jakarta.el.ELResolver;
import jakarta.el.FunctionMapper;
import jakarta.el.VariableMapper;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.el.lang.EvaluationContext;
import org.apache.el.parser.AstAssign;
import org.apache.el.parser.AstDotSuffix;
import org.apache.el.parser.AstFunction;
import org.apache.el.parser.AstIdentifier;
import org.apache.el.parser.AstLambdaExpression;
import org.apache.el.parser.AstMethodParameters;
import org.apache.el.parser.AstSemicolon;
import org.apache.el.parser.AstValue;
import org.apache.el.parser.ELParser;
import org.apache.el.parser.Node;
import org.apache.el.parser.ParseException;
import org.apache.el.parser.SimpleNode;
import org.apache.el.parser.TokenMgrError;
import org.jspecify.annotations.Nullable;

/**
 * One parsed {@code ${...}}.
 *
 * <p>Tomcat parses it and evaluates its operators. Its nodes for names and calls are swapped for ours: Tomcat's would
 * fall back to Java classes, and can call only static methods.
 */
final class Expression {
    static final int MAX_LENGTH = 4000;
    static final int MAX_NESTING = 32;

    private final List<Call> calls = new ArrayList<>();
    private final Node root;

    Expression(String text) {
        requireWithinLimits(text);
        try {
            root = close(new ELParser(new StringReader(text)).CompositeExpression());
        } catch (ParseException e) {
            String token = e.currentToken == null || e.currentToken.next == null ? "" : e.currentToken.next.image;
            throw new ExpressionException("syntax error" + (token.matches("[^'\"]+") ? " at '" + token + "'" : ""));
        } catch (TokenMgrError | ELException e) {
            throw new ExpressionException("syntax error");
        }
    }

    /** A function's name and the number of arguments that it is given. */
    record Call(String name, int arity) {}

    /** Gives an expression its variables and functions. */
    record Names(Function<String, @Nullable Object> variables, Function<Call, ElFunctionRegistry.Body> functions) {}

    List<Call> calls() {
        return List.copyOf(calls);
    }

    @Nullable
    Object value(Names names) {
        var context = new MapsOnlyContext();
        context.putContext(Names.class, names);
        try {
            return root.getValue(new EvaluationContext(context, null, null));
        } catch (ELException | NumberFormatException | ClassCastException e) {
            // Tomcat's message quotes the value, which may be a password.
            throw new ExpressionException("a value is not the number or truth value that its operator needs");
        } catch (ArithmeticException e) {
            throw new ExpressionException("division by zero");
        }
    }

    /** The parser recurses, so what it gets is bounded. Quoted text does not count. */
    private static void requireWithinLimits(String text) {
        int length = 0;
        int depth = 0;
        char quote = 0;
        for (int at = 2; at < text.length(); at++) {
            char c = text.charAt(at);
            if (quote != 0) {
                at += c == '\\' ? 1 : 0;
                quote = c == quote ? 0 : quote;
                continue;
            }
            quote = c == '\'' || c == '"' ? c : 0;
            depth += "([".indexOf(c) >= 0 ? 1 : ")]".indexOf(c) >= 0 ? -1 : 0;
            if (c == '{') {
                throw new ExpressionException(
                        "expressions do not nest; inside ${...} write a variable by its bare name");
            }
            if (depth > MAX_NESTING) {
                throw new ExpressionException("brackets are nested deeper than the limit of " + MAX_NESTING);
            }
            if (!Character.isWhitespace(c) && ++length > MAX_LENGTH) {
                throw new ExpressionException(
                        "the expression is longer than the limit of " + MAX_LENGTH + " characters");
            }
        }
    }

    private Node close(Node node) {
        if (node instanceof AstLambdaExpression || node instanceof AstAssign || node instanceof AstSemicolon) {
            throw new ExpressionException("lambdas, assignments and ';' are not allowed; to compare, write == or eq");
        }
        if (node instanceof AstMethodParameters) {
            throw new ExpressionException("methods cannot be called; use functions such as concat and replaceAll");
        }
        if (node instanceof AstIdentifier) {
            return new Variable(node.getImage());
        }
        if (node instanceof AstValue && node.jjtGetChild(0) instanceof AstIdentifier) {
            var name = new StringBuilder(node.jjtGetChild(0).getImage());
            int next = 1;
            while (next < node.jjtGetNumChildren() && node.jjtGetChild(next) instanceof AstDotSuffix) {
                name.append('.').append(node.jjtGetChild(next++).getImage());
            }
            // No variable has fields, so this is a property's dotted name, and its look-up can say so.
            if (next == node.jjtGetNumChildren()) {
                return new Variable(name.toString());
            }
        }
        if (node instanceof AstFunction function) {
            return invocation(function);
        }
        for (int i = 0; i < node.jjtGetNumChildren(); i++) {
            node.jjtAddChild(close(node.jjtGetChild(i)), i);
        }
        return node;
    }

    private Node invocation(AstFunction function) {
        String name = (function.getPrefix().isEmpty() ? "" : function.getPrefix() + ":") + function.getLocalName();
        if (function.jjtGetNumChildren() != 1) {
            throw new ExpressionException("the result of " + name + " cannot be called");
        }
        Node parameters = function.jjtGetChild(0);
        var arguments = new ArrayList<Node>();
        for (int i = 0; i < parameters.jjtGetNumChildren(); i++) {
            arguments.add(close(parameters.jjtGetChild(i)));
        }
        var call = new Call(name, arguments.size());
        calls.add(call);
        return new Invocation(call, arguments);
    }

    private static Names names(EvaluationContext context) {
        return (Names) context.getContext(Names.class);
    }

    private static final class Variable extends SimpleNode {
        private final String name;

        Variable(String name) {
            super(0);
            this.name = name;
        }

        @Override
        public @Nullable Object getValue(EvaluationContext context) {
            return names(context).variables().apply(name);
        }
    }

    private static final class Invocation extends SimpleNode {
        private final Call call;
        private final List<Node> arguments;

        Invocation(Call call, List<Node> arguments) {
            super(0);
            this.call = call;
            this.arguments = arguments;
        }

        @Override
        public @Nullable Object getValue(EvaluationContext context) {
            ElFunctionRegistry.Body body = names(context).functions().apply(call);
            List<@Nullable Object> values = new ArrayList<>();
            arguments.forEach(argument -> values.add(argument.getValue(context)));
            Object result = body.apply(new FunctionArguments(values));
            if (result instanceof String text) {
                ExpressionEvaluator.requireWithinLimit(text.length());
            }
            return result;
        }
    }

    /** Lets {@code a[b]} and {@code a.b} read a map's key, and nothing else. */
    private static final class MapsOnlyContext extends ELContext {
        private static final ELResolver RESOLVER = new Resolver();

        @Override
        public ELResolver getELResolver() {
            return RESOLVER;
        }

        @Override
        public @Nullable FunctionMapper getFunctionMapper() {
            return null;
        }

        @Override
        public @Nullable VariableMapper getVariableMapper() {
            return null;
        }

        private static final class Resolver extends ELResolver {
            @Override
            public @Nullable Object getValue(ELContext context, Object base, Object key) {
                if (!(base instanceof Map<?, ?> map)) {
                    throw new ExpressionException("only a map has keys; Java's properties cannot be read");
                }
                context.setPropertyResolved(true);
                return map.get(String.valueOf(key));
            }

            @Override
            public @Nullable Class<?> getType(ELContext context, Object base, Object key) {
                return null;
            }

            @Override
            public void setValue(ELContext context, Object base, Object key, Object value) {
                throw new ExpressionException("expressions cannot assign");
            }

            @Override
            public boolean isReadOnly(ELContext context, Object base, Object key) {
                return true;
            }

            @Override
            public Class<?> getCommonPropertyType(ELContext context, Object base) {
                return String.class;
            }
        }
    }
}
