package app.leaseline.web;

import app.leaseline.config.SignedInUser;
import app.leaseline.domain.Listing;
import app.leaseline.domain.ListingDraft;
import app.leaseline.service.ListingService;
import app.leaseline.service.PortalClient;
import jakarta.validation.Valid;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** A landlord's own listings. */
@Controller
@RequestMapping("/portfolio")
public class PortfolioController {

    private final ListingService listings;
    private final PortalClient portal;

    public PortfolioController(ListingService listings, PortalClient portal) {
        this.listings = listings;
        this.portal = portal;
    }

    @GetMapping
    String overview(@AuthenticationPrincipal SignedInUser user, Model model) {
        model.addAttribute("listings", listings.portfolio(user.id()));
        model.addAttribute("draft", ListingDraft.BLANK);
        return "portfolio";
    }

    @PostMapping("/import")
    String importAdvert(@RequestParam String address, @AuthenticationPrincipal SignedInUser user, Model model) {
        model.addAttribute("draft", portal.fetch(address.strip()));
        model.addAttribute("listings", listings.portfolio(user.id()));
        return "portfolio";
    }

    @PostMapping
    String publish(@Valid @ModelAttribute ListingDraft draft, @AuthenticationPrincipal SignedInUser user) {
        Listing listing = listings.publish(draft, user.id());
        return "redirect:/portfolio/" + listing.id();
    }

    @GetMapping("/{id}")
    String edit(@PathVariable long id, @AuthenticationPrincipal SignedInUser user, Model model) {
        model.addAttribute("listing", listings.owned(id, user.id()));
        return "listing";
    }

    @PostMapping("/{id}")
    String revise(
            @PathVariable long id,
            @Valid @ModelAttribute ListingDraft changes,
            @AuthenticationPrincipal SignedInUser user) {
        listings.revise(id, changes, user.id());
        return "redirect:/portfolio/" + id;
    }

    @GetMapping("/{id}/rents")
    String rentsNearby(@PathVariable long id, @AuthenticationPrincipal SignedInUser user, Model model) {
        model.addAttribute("rents", listings.rentsNear(id, user.id()));
        return "rents";
    }
}
