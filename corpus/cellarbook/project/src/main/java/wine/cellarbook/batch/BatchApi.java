package wine.cellarbook.batch;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import org.springframework.web.bind.annotation.*;
import wine.cellarbook.crew.Member;

@RestController
@RequestMapping("/api/batches")
class BatchApi {

  record StageChange(@NotNull Batch.Stage stage) {}

  private final Batches batches;

  BatchApi(Batches batches) {
    this.batches = batches;
  }

  @GetMapping
  List<Batch> search(
      @RequestAttribute Member caller,
      @RequestParam(required = false) String variety,
      @RequestParam(required = false) Integer vintage,
      @RequestParam(required = false) Batch.Stage stage) {
    return batches.search(caller, variety, vintage, stage);
  }

  @PostMapping
  Batch open(@RequestAttribute Member caller, @RequestBody Batch.Details details) {
    return batches.open(caller, details, Batch.Stage.FERMENTING);
  }

  @GetMapping("/{id}")
  Batch show(@RequestAttribute Member caller, @PathVariable String id) {
    return batches.get(caller, id);
  }

  @PutMapping("/{id}/stage")
  Batch advance(@RequestAttribute Member caller, @PathVariable String id, @Valid @RequestBody StageChange change) {
    return batches.advance(caller, id, change.stage());
  }
}
