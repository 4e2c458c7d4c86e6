package wine.cellarbook.transfer;

import java.io.IOException;
import org.springframework.http.MediaType;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.multipart.MultipartFile;
import wine.cellarbook.batch.Batch;
import wine.cellarbook.batch.Batches;
import wine.cellarbook.crew.Member;
import wine.cellarbook.lab.LabBook;

@RestController
@RequestMapping("/api")
class TransferApi {

  private final Batches batches;
  private final LabBook book;
  private final DocketCodec codec;

  TransferApi(Batches batches, LabBook book, DocketCodec codec) {
    this.batches = batches;
    this.book = book;
    this.codec = codec;
  }

  @GetMapping(path = "/batches/{id}/docket", produces = MediaType.APPLICATION_YAML_VALUE)
  byte[] dispatch(@RequestAttribute Member caller, @PathVariable String id) {
    caller.requireOwner();
    Batch batch = batches.get(caller, id);
    return codec.encode(Docket.of(batch, book.history(batch), caller.displayName));
  }

  @PostMapping("/dockets")
  @Transactional
  Batch receive(@RequestAttribute Member caller, @RequestParam MultipartFile file) throws IOException {
    Docket docket = codec.decode(file.getBytes());
    Batch batch = batches.open(caller, docket.wine(), Batch.Stage.AGEING);
    docket.panels().forEach(panel -> book.enter(batch, panel));
    return batch;
  }
}
