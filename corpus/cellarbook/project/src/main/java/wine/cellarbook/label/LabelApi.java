package wine.cellarbook.label;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.util.HexFormat;
import java.util.Map;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.web.bind.annotation.*;
import wine.cellarbook.batch.Batch;
import wine.cellarbook.batch.Batches;
import wine.cellarbook.crew.Member;

@RestController
class LabelApi {

  record Copy(@NotBlank @Size(max = 2000) String notes) {}

  private final Batches batches;
  private final LabelMapper labels;

  LabelApi(Batches batches, LabelMapper labels) {
    this.batches = batches;
    this.labels = labels;
  }

  /** The code is printed on bottles, so it stays the same when the notes are rewritten. */
  @PutMapping("/api/batches/{id}/label")
  Map<String, String> publish(@RequestAttribute Member caller, @PathVariable String id, @Valid @RequestBody Copy copy) {
    caller.requireOwner();
    Batch batch = batches.get(caller, id);
    String code = labels.codeOf(batch.id())
        .orElseGet(() -> HexFormat.of().formatHex(KeyGenerators.secureRandom(6).generateKey()));
    labels.save(batch.id(), code, copy.notes());
    return Map.of("page", "/wines/" + code);
  }
}
