package app.leaseline.domain;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;

/** The part of a listing that its landlord writes. */
public record ListingDraft(
        @NotBlank @Size(max = 120) String title,
        @NotBlank @Size(max = 120) String neighbourhood,
        @Min(0) @Max(20) int bedrooms,
        @Min(1) @Max(100_000) int monthlyRent,
        @NotBlank @Size(max = 4000) String description) {

    public static final ListingDraft BLANK = new ListingDraft("", "", 1, 900, "");

    public Listing toListing(Long id, long landlordId, boolean available) {
        return new Listing(id, landlordId, title, neighbourhood.strip(), bedrooms, monthlyRent, description, available);
    }
}
