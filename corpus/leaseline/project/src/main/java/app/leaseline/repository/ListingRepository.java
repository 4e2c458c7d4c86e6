package app.leaseline.repository;

import app.leaseline.domain.Listing;
import java.util.List;
import java.util.Optional;
import org.springframework.data.repository.CrudRepository;

public interface ListingRepository extends CrudRepository<Listing, Long>, MarketQueries {

    List<Listing> findByLandlordIdOrderByTitle(long landlordId);

    Optional<Listing> findByIdAndLandlordId(long id, long landlordId);
}
