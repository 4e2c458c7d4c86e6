package wine.cellarbook.batch;

import jakarta.validation.Valid;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.validation.annotation.Validated;
import wine.cellarbook.Problems;
import wine.cellarbook.crew.Member;

/** A winery's batches. Other features reach a batch through here, on behalf of a member. */
@Service
@Validated
public class Batches {

  private final BatchMapper mapper;

  Batches(BatchMapper mapper) {
    this.mapper = mapper;
  }

  public Batch get(Member member, String id) {
    return mapper.find(id, member.wineryId).orElseThrow(() -> Problems.missing("batch"));
  }

  public List<Batch> all(Member member) {
    return search(member, null, null, null);
  }

  public List<Batch> search(Member member, String variety, Integer vintage, Batch.Stage stage) {
    return mapper.search(member.wineryId, variety, vintage, stage);
  }

  public Batch open(Member member, @Valid Batch.Details details, Batch.Stage stage) {
    String id = UUID.randomUUID().toString();
    var batch = new Batch(id, details.name(), details.variety(), details.vintage(), details.litres(), stage);
    mapper.insert(batch, member.wineryId);
    return batch;
  }

  public Batch advance(Member member, String id, Batch.Stage stage) {
    Batch batch = get(member, id);
    if (stage.compareTo(batch.stage()) < 0) {
      throw Problems.badRequest("A batch cannot go back to an earlier stage");
    }
    mapper.updateStage(batch.id(), stage);
    return get(member, id);
  }
}
