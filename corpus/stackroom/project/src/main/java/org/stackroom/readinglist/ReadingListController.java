package org.stackroom.readinglist;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;
import org.stackroom.catalogue.Book;
import org.stackroom.members.Member;

@Controller
class ReadingListController {

    private final ReadingListRepository lists;

    ReadingListController(ReadingListRepository lists) {
        this.lists = lists;
    }

    @GetMapping("/reading-list")
    String show(@AuthenticationPrincipal Member member, Model model) {
        model.addAttribute("books", lists.forMember(member.getId()));
        return "reading-list";
    }

    @PostMapping("/reading-list")
    String add(@AuthenticationPrincipal Member member, @RequestParam String isbn) {
        lists.add(member.getId(), isbn);
        return "redirect:/reading-list";
    }

    @PostMapping("/reading-list/remove")
    String remove(@AuthenticationPrincipal Member member, @RequestParam long bookId) {
        lists.remove(member.getId(), bookId);
        return "redirect:/reading-list";
    }

    @GetMapping("/reading-list/export")
    ResponseEntity<byte[]> export(@AuthenticationPrincipal Member member) {
        List<String> isbns = lists.forMember(member.getId()).stream().map(Book::isbn).toList();
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_XML)
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=reading-list.xml")
                .body(ListFile.write(isbns));
    }

    @PostMapping("/reading-list/import")
    String merge(@AuthenticationPrincipal Member member, @RequestParam MultipartFile file, RedirectAttributes flash) {
        try (InputStream content = file.getInputStream()) {
            int held = 0;
            for (String isbn : ListFile.read(content)) {
                held += lists.add(member.getId(), isbn) ? 1 : 0;
            }
            flash.addFlashAttribute("notice", "Titles found in our catalogue: " + held);
        } catch (IOException e) {
            flash.addFlashAttribute("notice", "That file is not a reading list.");
        }
        return "redirect:/reading-list";
    }
}
