package org.stackroom.shelves;

import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.springframework.expression.ExpressionException;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.server.ResponseStatusException;
import org.stackroom.members.Member;

@Controller
class ShelfController {

    private final ShelfRepository shelves;
    private final ShelfFiller filler;

    ShelfController(ShelfRepository shelves, ShelfFiller filler) {
        this.shelves = shelves;
        this.filler = filler;
    }

    @GetMapping("/shelves")
    String list(@AuthenticationPrincipal Member member, Model model) {
        model.addAttribute("shelves", shelves.forMember(member.getId()));
        return "shelves";
    }

    @PostMapping("/shelves")
    String create(
            @AuthenticationPrincipal Member member,
            @RequestParam @NotBlank @Size(max = 60) String name,
            @RequestParam @NotBlank @Size(max = 300) String rule) {
        shelves.add(member.getId(), name.strip(), rule.strip());
        return "redirect:/shelves";
    }

    @GetMapping("/shelves/{id}")
    String show(@AuthenticationPrincipal Member member, @PathVariable long id, Model model) {
        Shelf shelf = shelves.find(member.getId(), id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
        model.addAttribute("shelf", shelf);
        try {
            model.addAttribute("books", filler.fill(shelf));
        } catch (ExpressionException e) {
            model.addAttribute("books", List.of());
            model.addAttribute("notice", "We could not make sense of this shelf's rule.");
        }
        return "shelf";
    }

    @PostMapping("/shelves/{id}/remove")
    String remove(@AuthenticationPrincipal Member member, @PathVariable long id) {
        shelves.remove(member.getId(), id);
        return "redirect:/shelves";
    }
}
