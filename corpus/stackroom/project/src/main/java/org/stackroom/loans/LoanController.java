package org.stackroom.loans;

import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;
import org.stackroom.members.Member;

@Controller
class LoanController {

    private final LoanService lending;
    private final LoanRepository loans;

    LoanController(LoanService lending, LoanRepository loans) {
        this.lending = lending;
        this.loans = loans;
    }

    @GetMapping("/loans")
    String mine(@AuthenticationPrincipal Member member, @RequestParam(defaultValue = "due") String sort, Model model) {
        model.addAttribute("loans", loans.forMember(member.getId(), sort));
        return "loans";
    }

    @PostMapping("/loans")
    String borrow(@AuthenticationPrincipal Member member, @RequestParam long bookId, RedirectAttributes flash) {
        flash.addFlashAttribute("notice", lending.borrow(member, bookId));
        return "redirect:/loans";
    }

    @PostMapping("/loans/{id}/renew")
    String renew(@AuthenticationPrincipal Member member, @PathVariable long id, RedirectAttributes flash) {
        flash.addFlashAttribute("notice", lending.renew(member, id));
        return "redirect:/loans";
    }

    @GetMapping("/loans/{id}/slip")
    String slip(@PathVariable long id, Model model) {
        model.addAttribute("loan", lending.slip(id));
        return "slip";
    }

    @GetMapping("/desk")
    String desk(Model model) {
        model.addAttribute("loans", loans.outstanding());
        return "desk";
    }

    @PostMapping("/desk/returns")
    String checkIn(@RequestParam long loanId) {
        loans.close(loanId);
        return "redirect:/desk";
    }
}
