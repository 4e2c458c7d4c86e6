package org.stackroom.leaflets;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.server.ResponseStatusException;

@Controller
class LeafletController {

    private final LeafletRack rack;

    LeafletController(LeafletRack rack) {
        this.rack = rack;
    }

    @GetMapping("/leaflets")
    String list(Model model) throws IOException {
        model.addAttribute("names", rack.names());
        return "leaflets";
    }

    @GetMapping("/leaflets/download")
    ResponseEntity<byte[]> download(@RequestParam String name) throws IOException {
        byte[] content = rack.take(name).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
        ContentDisposition saveAs = ContentDisposition.attachment().filename(name, StandardCharsets.UTF_8).build();
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_OCTET_STREAM)
                .header(HttpHeaders.CONTENT_DISPOSITION, saveAs.toString())
                .body(content);
    }

    @PostMapping("/desk/leaflets")
    String upload(@RequestParam MultipartFile file) throws IOException {
        try (InputStream content = file.getInputStream()) {
            rack.put(Objects.toString(file.getOriginalFilename(), ""), content);
        }
        return "redirect:/leaflets";
    }
}
