package org.stackroom.catalogue;

import java.util.List;

/** What a visitor typed and ticked on the catalogue page. */
public record BookSearch(String words, List<String> subjects, boolean inStock) {

    public BookSearch {
        words = words.strip();
        subjects = subjects == null ? List.of() : List.copyOf(subjects);
    }
}
