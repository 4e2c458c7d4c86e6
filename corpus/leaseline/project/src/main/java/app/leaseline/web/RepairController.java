package app.leaseline.web;

import app.leaseline.config.SignedInUser;
import app.leaseline.domain.Repair;
import app.leaseline.service.RepairService;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
public class RepairController {

    private final RepairService repairs;

    public RepairController(RepairService repairs) {
        this.repairs = repairs;
    }

    @PostMapping("/leases/{leaseId}/repairs")
    String report(
            @PathVariable long leaseId,
            @RequestParam @NotBlank @Size(max = 160) String summary,
            @RequestParam @Size(max = 1000) String accessNotes,
            @AuthenticationPrincipal SignedInUser user) {
        Repair repair = repairs.report(leaseId, user.id(), summary, accessNotes);
        return "redirect:/leases/" + leaseId + "/repairs/" + repair.id();
    }

    @GetMapping("/leases/{leaseId}/repairs/{repairId}")
    String jobSheet(
            @PathVariable long leaseId,
            @PathVariable long repairId,
            @AuthenticationPrincipal SignedInUser user,
            Model model) {
        model.addAttribute("sheet", repairs.jobSheet(leaseId, repairId, user.id()));
        return "repair";
    }

    @PostMapping("/repairs/{id}/done")
    String complete(@PathVariable long id, @AuthenticationPrincipal SignedInUser user) {
        Repair repair = repairs.complete(id, user.id());
        return "redirect:/leases/" + repair.leaseId();
    }
}
