package org.stackroom.shelves;

/** A saved view of the catalogue: every title for which the rule holds. */
public record Shelf(long id, String name, String rule) {
}
