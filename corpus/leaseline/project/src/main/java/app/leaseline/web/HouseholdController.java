package app.leaseline.web;

import app.leaseline.config.SignedInUser;
import app.leaseline.domain.Lease;
import app.leaseline.service.LeaseService;
import jakarta.validation.Valid;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Lets a tenant say who lives in the home and whom to call. */
@Controller
@RequestMapping("/leases/{leaseId}/household")
public class HouseholdController {

    private final LeaseService leases;

    public HouseholdController(LeaseService leases) {
        this.leases = leases;
    }

    @InitBinder("lease")
    void configure(WebDataBinder binder) {
        binder.setDisallowedFields("id", "listingId", "landlordId", "tenantId", "status");
    }

    @ModelAttribute("lease")
    Lease lease(@PathVariable long leaseId, @AuthenticationPrincipal SignedInUser user) {
        return leases.asTenant(leaseId, user.id());
    }

    @GetMapping
    String form() {
        return "household";
    }

    @PostMapping
    String save(@Valid @ModelAttribute("lease") Lease lease) {
        leases.updateHousehold(lease);
        return "redirect:/leases/" + lease.getId();
    }
}
