package org.stackroom.members;

import jakarta.validation.Valid;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.validation.BindingResult;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;

@Controller
class AccountController {

    private final MemberRepository members;
    private final PasswordEncoder encoder;

    AccountController(MemberRepository members, PasswordEncoder encoder) {
        this.members = members;
        this.encoder = encoder;
    }

    @GetMapping("/login")
    String login() {
        return "login";
    }

    @GetMapping("/join")
    String joinForm(Model model) {
        model.addAttribute(new JoinForm("", "", "", ""));
        return "join";
    }

    @PostMapping("/join")
    String join(@Valid JoinForm form, BindingResult result) {
        if (result.hasErrors()) {
            return "join";
        }
        try {
            members.add(form.username(), encoder.encode(form.password()), form.fullName(), form.address(), false);
        } catch (DuplicateKeyException e) {
            result.rejectValue("username", "taken", "is already taken");
            return "join";
        }
        return "redirect:/login?joined";
    }
}
