package wine.cellarbook.lab;

import jakarta.validation.Valid;
import java.io.IOException;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.client.RestClientException;
import wine.cellarbook.batch.Batch;
import wine.cellarbook.batch.Batches;
import wine.cellarbook.crew.Member;
import wine.cellarbook.document.DocumentShelf;

@RestController
@RequestMapping("/api/batches/{id}/results")
class LabApi {

  private final Batches batches;
  private final LabBook book;
  private final PartnerLabs labs;
  private final DocumentShelf shelf;

  LabApi(Batches batches, LabBook book, PartnerLabs labs, DocumentShelf shelf) {
    this.batches = batches;
    this.book = book;
    this.labs = labs;
    this.shelf = shelf;
  }

  @GetMapping
  List<Panel> history(@RequestAttribute Member caller, @PathVariable String id) {
    return book.history(batches.get(caller, id));
  }

  @PostMapping
  Panel enter(@RequestAttribute Member caller, @PathVariable String id, @RequestBody Panel panel) {
    return book.enter(batches.get(caller, id), panel);
  }

  @GetMapping("/trend")
  List<PanelMapper.Point> trend(
      @RequestAttribute Member caller, @PathVariable String id, @RequestParam String analyte) {
    return book.trend(batches.get(caller, id), analyte);
  }

  @PostMapping("/import")
  @Transactional(rollbackFor = IOException.class)
  Panel collect(@RequestAttribute Member caller, @PathVariable String id, @Valid @RequestBody PartnerLabs.Links links)
      throws IOException {
    Batch batch = batches.get(caller, id);
    Panel panel = book.enter(batch, labs.results(links));
    if (links.certificateUrl() != null) {
      shelf.put(batch, "certificate-" + panel.sampledOn() + ".pdf", labs.certificate(links));
    }
    return panel;
  }

  @ExceptionHandler(RestClientException.class)
  ProblemDetail labFailed() {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_GATEWAY, "The laboratory did not send the report");
  }
}
