package app.leaseline.repository;

import app.leaseline.domain.Listing;
import java.util.List;

/** Queries over the homes on offer that derived query methods cannot express. */
public interface MarketQueries {

    record AskingRent(String title, int bedrooms, int monthlyRent) {}

    List<Listing> search(String keyword, Integer maxRent, String sort);

    List<AskingRent> rentsNear(Listing listing);
}
