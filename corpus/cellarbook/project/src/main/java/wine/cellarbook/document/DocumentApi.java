package wine.cellarbook.document;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.springframework.http.ContentDisposition;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.multipart.MultipartFile;
import wine.cellarbook.batch.Batches;
import wine.cellarbook.crew.Member;

@RestController
@RequestMapping("/api/batches/{id}/documents")
class DocumentApi {

  private final Batches batches;
  private final DocumentShelf shelf;
  private final Archiver archiver;

  DocumentApi(Batches batches, DocumentShelf shelf, Archiver archiver) {
    this.batches = batches;
    this.shelf = shelf;
    this.archiver = archiver;
  }

  @GetMapping
  List<String> list(@RequestAttribute Member caller, @PathVariable String id) throws IOException {
    return shelf.names(batches.get(caller, id));
  }

  @PostMapping
  void upload(@RequestAttribute Member caller, @PathVariable String id, @RequestParam MultipartFile file)
      throws IOException {
    shelf.put(batches.get(caller, id), file.getOriginalFilename(), file.getBytes());
  }

  @GetMapping("/content")
  ResponseEntity<byte[]> download(@RequestAttribute Member caller, @PathVariable String id, @RequestParam String name)
      throws IOException {
    return attachment(name, shelf.read(batches.get(caller, id), name));
  }

  @GetMapping("/archive")
  ResponseEntity<byte[]> archive(
      @RequestAttribute Member caller,
      @PathVariable String id,
      @RequestParam(defaultValue = "") List<String> types)
      throws IOException {
    return attachment("documents.tar.gz", archiver.pack(batches.get(caller, id), types));
  }

  private static ResponseEntity<byte[]> attachment(String name, byte[] content) {
    var disposition = ContentDisposition.attachment().filename(name, StandardCharsets.UTF_8).build();
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_OCTET_STREAM)
        .headers(headers -> headers.setContentDisposition(disposition))
        .body(content);
  }
}
