package org.stackroom.reviews;

import java.time.LocalDate;

public record Review(String username, int stars, String body, LocalDate writtenOn) {

    public String html() {
        return ReviewMarkup.render(body);
    }
}
