package org.stackroom.catalogue;

/** A title in the catalogue; {@code available} counts the copies that are not out on loan. */
public record Book(long id, String isbn, String title, String author, String subject, int published, int available) {
}
