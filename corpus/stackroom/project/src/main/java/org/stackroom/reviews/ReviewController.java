package org.stackroom.reviews;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.server.ResponseStatusException;
import org.stackroom.catalogue.BookRepository;
import org.stackroom.members.Member;

@Controller
class ReviewController {

    private final ReviewRepository reviews;
    private final BookRepository books;

    ReviewController(ReviewRepository reviews, BookRepository books) {
        this.reviews = reviews;
        this.books = books;
    }

    @PostMapping("/books/{bookId}/reviews")
    String write(
            @AuthenticationPrincipal Member member,
            @PathVariable long bookId,
            @RequestParam @Min(1) @Max(5) int stars,
            @RequestParam @NotBlank @Size(max = 2000) String body) {
        if (books.find(bookId).isEmpty()) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        }
        reviews.save(bookId, member.getId(), stars, body.strip());
        return "redirect:/books/" + bookId;
    }
}
