package app.leaseline.domain;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.time.LocalDate;
import org.springframework.data.annotation.Id;

/** A tenancy, from the application to the day it ends. */
public class Lease {

    public enum Status { APPLIED, DECLINED, ACTIVE, ENDED }

    @Id
    private Long id;
    private long listingId;
    private long landlordId;
    private long tenantId;
    private Status status = Status.APPLIED;
    private LocalDate startsOn;
    private int monthlyRent;

    @Min(1)
    @Max(20)
    private int occupants = 1;

    @NotNull
    @Size(max = 160)
    private String emergencyContact = "";

    public static Lease application(Listing listing, long tenantId, LocalDate startsOn) {
        Lease lease = new Lease();
        lease.listingId = listing.id();
        lease.landlordId = listing.landlordId();
        lease.monthlyRent = listing.monthlyRent();
        lease.tenantId = tenantId;
        lease.startsOn = startsOn;
        return lease;
    }

    public Long getId() {
        return id;
    }

    public long getListingId() {
        return listingId;
    }

    public long getLandlordId() {
        return landlordId;
    }

    public long getTenantId() {
        return tenantId;
    }

    public LocalDate getStartsOn() {
        return startsOn;
    }

    public Status getStatus() {
        return status;
    }

    public void setStatus(Status status) {
        this.status = status;
    }

    public int getMonthlyRent() {
        return monthlyRent;
    }

    public void setMonthlyRent(int monthlyRent) {
        this.monthlyRent = monthlyRent;
    }

    public int getOccupants() {
        return occupants;
    }

    public void setOccupants(int occupants) {
        this.occupants = occupants;
    }

    public String getEmergencyContact() {
        return emergencyContact;
    }

    public void setEmergencyContact(String emergencyContact) {
        this.emergencyContact = emergencyContact;
    }
}
