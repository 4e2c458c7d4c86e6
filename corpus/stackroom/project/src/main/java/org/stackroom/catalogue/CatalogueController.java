package org.stackroom.catalogue;

import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.server.ResponseStatusException;
import org.stackroom.reviews.ReviewRepository;

@Controller
class CatalogueController {

    private final BookRepository books;
    private final ReviewRepository reviews;
    private final Highlighter highlighter;

    CatalogueController(BookRepository books, ReviewRepository reviews, Highlighter highlighter) {
        this.books = books;
        this.reviews = reviews;
        this.highlighter = highlighter;
    }

    @GetMapping("/")
    String search(
            @RequestParam(defaultValue = "") String q,
            @RequestParam(required = false) List<String> subject,
            @RequestParam(defaultValue = "false") boolean inStock,
            Model model) {
        BookSearch search = new BookSearch(q, subject, inStock);
        List<Book> found = books.search(search);
        model.addAttribute("search", search);
        model.addAttribute("books", found);
        model.addAttribute("subjects", books.subjects());
        model.addAttribute("highlighter", highlighter);
        model.addAttribute("summary", highlighter.summary(found.size(), search.words()));
        return "catalogue";
    }

    @GetMapping("/books/{id}")
    String book(@PathVariable long id, Model model) {
        Book book = books.find(id).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
        model.addAttribute("book", book);
        model.addAttribute("reviews", reviews.forBook(id));
        return "book";
    }
}
