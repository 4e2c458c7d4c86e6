package app.leaseline.web;

import app.leaseline.service.AccountService;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
public class AccountController {

    private final AccountService accounts;

    public AccountController(AccountService accounts) {
        this.accounts = accounts;
    }

    @GetMapping("/login")
    String loginPage(@RequestParam(required = false) String error, Model model) {
        model.addAttribute("failed", error != null);
        return "sign-in";
    }

    @PostMapping("/register")
    String register(
            @RequestParam @NotBlank @Email @Size(max = 120) String email,
            @RequestParam @Size(max = 80) String fullName,
            @RequestParam @Size(min = 10) String password) {
        accounts.register(email, fullName, password);
        return "redirect:/login";
    }
}
