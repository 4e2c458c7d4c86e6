package app.leaseline.web;

import app.leaseline.config.SignedInUser;
import app.leaseline.domain.Lease;
import app.leaseline.service.LeaseService;
import app.leaseline.service.ListingService;
import app.leaseline.service.NoticeService;
import app.leaseline.service.RepairService;
import jakarta.validation.constraints.FutureOrPresent;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.time.LocalDate;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
@RequestMapping("/leases")
public class LeaseController {

    private final LeaseService leases;
    private final ListingService listings;
    private final NoticeService notices;
    private final RepairService repairs;

    public LeaseController(LeaseService leases, ListingService listings, NoticeService notices, RepairService repairs) {
        this.leases = leases;
        this.listings = listings;
        this.notices = notices;
        this.repairs = repairs;
    }

    @GetMapping
    String overview(@AuthenticationPrincipal SignedInUser user, Model model) {
        model.addAttribute("tenancies", leases.involving(user.id()));
        return "leases";
    }

    @PostMapping
    String apply(
            @RequestParam long listingId,
            @RequestParam @FutureOrPresent LocalDate startsOn,
            @AuthenticationPrincipal SignedInUser user) {
        Lease lease = leases.apply(listings.onOffer(listingId), user.id(), startsOn);
        return "redirect:/leases/" + lease.getId();
    }

    @GetMapping("/{id}")
    String show(@PathVariable long id, @AuthenticationPrincipal SignedInUser user, Model model) {
        Lease lease = leases.asParty(id, user.id());
        model.addAttribute("tenancy", leases.summarise(lease));
        model.addAttribute("isLandlord", lease.getLandlordId() == user.id());
        model.addAttribute("notices", notices.sentUnder(lease));
        model.addAttribute("repairs", repairs.reportedUnder(lease));
        return "lease";
    }

    @PostMapping("/{id}/status")
    String advance(@PathVariable long id, @RequestParam Lease.Status to, @AuthenticationPrincipal SignedInUser user) {
        leases.advance(leases.asLandlord(id, user.id()), to);
        return "redirect:/leases/" + id;
    }

    @PostMapping("/{id}/rent")
    String reviewRent(
            @PathVariable long id,
            @RequestParam @Min(1) @Max(100_000) int monthlyRent,
            @AuthenticationPrincipal SignedInUser user) {
        leases.reviewRent(leases.asLandlord(id, user.id()), monthlyRent);
        return "redirect:/leases/" + id;
    }

    @PostMapping("/{id}/notices")
    String sendNotice(
            @PathVariable long id,
            @RequestParam @NotBlank @Size(max = 4000) String wording,
            @AuthenticationPrincipal SignedInUser user) {
        notices.send(leases.asLandlord(id, user.id()), wording);
        return "redirect:/leases/" + id;
    }
}
