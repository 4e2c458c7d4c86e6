package app.leaseline.domain;

import org.springframework.data.annotation.Id;

/** A home to let. Rents are in whole pounds. */
public record Listing(
        @Id Long id,
        long landlordId,
        String title,
        String neighbourhood,
        int bedrooms,
        int monthlyRent,
        String description,
        boolean available) {

    public Listing withAvailable(boolean value) {
        return new Listing(id, landlordId, title, neighbourhood, bedrooms, monthlyRent, description, value);
    }
}
