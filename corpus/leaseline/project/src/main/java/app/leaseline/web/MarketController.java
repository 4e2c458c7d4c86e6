package app.leaseline.web;

import app.leaseline.domain.Listing;
import app.leaseline.service.Descriptions;
import app.leaseline.service.ListingService;
import jakarta.validation.constraints.Size;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;

/** The pages that anyone can browse. */
@Controller
public class MarketController {

    private final ListingService listings;

    public MarketController(ListingService listings) {
        this.listings = listings;
    }

    @GetMapping("/")
    String search(
            @RequestParam(defaultValue = "") @Size(max = 60) String q,
            @RequestParam(required = false) Integer maxRent,
            @RequestParam(defaultValue = "newest") String sort,
            Model model) {
        model.addAttribute("matches", listings.search(q, maxRent, sort));
        model.addAttribute("q", q).addAttribute("maxRent", maxRent).addAttribute("sort", sort);
        return "search";
    }

    @GetMapping("/homes/{id}")
    String home(@PathVariable long id, Model model) {
        Listing listing = listings.onOffer(id);
        model.addAttribute("listing", listing);
        model.addAttribute("descriptionHtml", Descriptions.toHtml(listing.description()));
        return "home";
    }
}
