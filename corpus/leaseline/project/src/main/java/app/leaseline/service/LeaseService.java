package app.leaseline.service;

import app.leaseline.domain.Lease;
import app.leaseline.domain.Lease.Status;
import app.leaseline.domain.Listing;
import app.leaseline.repository.LeaseRepository;
import app.leaseline.repository.ListingRepository;
import java.time.LocalDate;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
public class LeaseService {

    public record Summary(Lease lease, String home, String landlord, String tenant) {}

    private final LeaseRepository leases;
    private final ListingRepository listings;
    private final AccountService accounts;

    public LeaseService(LeaseRepository leases, ListingRepository listings, AccountService accounts) {
        this.leases = leases;
        this.listings = listings;
        this.accounts = accounts;
    }

    public List<Summary> involving(long accountId) {
        return leases.findByParty(accountId).stream().map(this::summarise).toList();
    }

    public Summary summarise(Lease lease) {
        return new Summary(
                lease,
                homeOf(lease).title(),
                accounts.nameOf(lease.getLandlordId()),
                accounts.nameOf(lease.getTenantId()));
    }

    public Lease asParty(long leaseId, long accountId) {
        return leases.findById(leaseId)
                .filter(lease -> lease.getLandlordId() == accountId || lease.getTenantId() == accountId)
                .orElseThrow(Refusal::notFound);
    }

    public Lease asLandlord(long leaseId, long accountId) {
        return leases.findById(leaseId)
                .filter(lease -> lease.getLandlordId() == accountId)
                .orElseThrow(Refusal::notFound);
    }

    public Lease asTenant(long leaseId, long accountId) {
        return leases.findById(leaseId)
                .filter(lease -> lease.getTenantId() == accountId)
                .orElseThrow(Refusal::notFound);
    }

    public Lease apply(Listing listing, long tenantId, LocalDate startsOn) {
        if (listing.landlordId() == tenantId) {
            throw new Refusal("You cannot rent your own home.");
        }
        if (leases.existsByListingIdAndTenantIdAndStatus(listing.id(), tenantId, Status.APPLIED)) {
            throw new Refusal("You have already applied for this home.");
        }
        return leases.save(Lease.application(listing, tenantId, startsOn));
    }

    /** Moves a lease on, and takes its home off the market for as long as it is active. */
    public void advance(Lease lease, Status next) {
        Listing home = homeOf(lease);
        boolean allowed = switch (next) {
            case ACTIVE -> lease.getStatus() == Status.APPLIED && home.available();
            case DECLINED -> lease.getStatus() == Status.APPLIED;
            case ENDED -> lease.getStatus() == Status.ACTIVE;
            case APPLIED -> false;
        };
        if (!allowed) {
            throw new Refusal("This lease cannot be changed in that way now.");
        }
        if (next != Status.DECLINED) {
            listings.save(home.withAvailable(next == Status.ENDED));
        }
        lease.setStatus(next);
        leases.save(lease);
    }

    public void reviewRent(Lease lease, int monthlyRent) {
        requireActive(lease);
        lease.setMonthlyRent(monthlyRent);
        leases.save(lease);
    }

    public void updateHousehold(Lease household) {
        requireActive(household);
        leases.save(household);
    }

    public void requireActive(Lease lease) {
        if (lease.getStatus() != Status.ACTIVE) {
            throw new Refusal("This lease is not active.");
        }
    }

    private Listing homeOf(Lease lease) {
        return listings.findById(lease.getListingId()).orElseThrow(Refusal::notFound);
    }
}
