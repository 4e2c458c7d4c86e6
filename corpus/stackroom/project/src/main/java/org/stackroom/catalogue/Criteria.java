package org.stackroom.catalogue;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Collects the optional parts of a WHERE clause. */
final class Criteria {

    private final List<String> clauses = new ArrayList<>();
    private final List<Object> arguments = new ArrayList<>();

    Criteria contains(String column, String text) {
        if (!text.isEmpty()) {
            clauses.add("LOCATE(?, LOWER(" + column + ")) > 0");
            arguments.add(text.toLowerCase(Locale.ROOT));
        }
        return this;
    }

    Criteria oneOf(String column, Collection<String> values) {
        if (!values.isEmpty()) {
            clauses.add(column + " IN " + values.stream().collect(Collectors.joining("', '", "('", "')")));
        }
        return this;
    }

    Criteria atLeast(String column, int minimum) {
        clauses.add(column + " >= ?");
        arguments.add(minimum);
        return this;
    }

    String toSql() {
        return clauses.isEmpty() ? "" : " WHERE " + String.join(" AND ", clauses);
    }

    Object[] arguments() {
        return arguments.toArray();
    }
}
