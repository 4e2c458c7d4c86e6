package app.leaseline.service;

import app.leaseline.domain.Listing;
import app.leaseline.domain.ListingDraft;
import app.leaseline.repository.ListingRepository;
import app.leaseline.repository.MarketQueries.AskingRent;
import java.util.List;
import org.springframework.stereotype.Service;

@Service
public class ListingService {

    public record Match(Listing listing, String excerpt) {}

    private final ListingRepository listings;

    public ListingService(ListingRepository listings) {
        this.listings = listings;
    }

    public List<Match> search(String keyword, Integer maxRent, String sort) {
        return listings.search(keyword, maxRent, sort).stream()
                .map(listing -> new Match(listing, Descriptions.excerpt(listing.description(), keyword)))
                .toList();
    }

    public Listing onOffer(long id) {
        return listings.findById(id).filter(Listing::available).orElseThrow(Refusal::notFound);
    }

    public List<Listing> portfolio(long landlordId) {
        return listings.findByLandlordIdOrderByTitle(landlordId);
    }

    public Listing owned(long id, long landlordId) {
        return listings.findByIdAndLandlordId(id, landlordId).orElseThrow(Refusal::notFound);
    }

    public Listing publish(ListingDraft draft, long landlordId) {
        return listings.save(draft.toListing(null, landlordId, true));
    }

    public void revise(long id, ListingDraft draft, long landlordId) {
        Listing current = owned(id, landlordId);
        listings.save(draft.toListing(current.id(), landlordId, current.available()));
    }

    public List<AskingRent> rentsNear(long id, long landlordId) {
        return listings.rentsNear(owned(id, landlordId));
    }
}
