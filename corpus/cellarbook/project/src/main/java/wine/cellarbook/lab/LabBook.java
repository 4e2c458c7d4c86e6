package wine.cellarbook.lab;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.stereotype.Service;
import org.springframework.validation.annotation.Validated;
import wine.cellarbook.Problems;
import wine.cellarbook.batch.Batch;

@Service
@Validated
public class LabBook {

  private static final Set<String> ANALYTES = Set.of("ph", "acidity", "freeSo2", "alcohol");

  private final PanelMapper panels;

  LabBook(PanelMapper panels) {
    this.panels = panels;
  }

  public Panel enter(Batch batch, @NotNull @Valid Panel panel) {
    panels.insert(batch.id(), panel);
    return panel;
  }

  public List<Panel> history(Batch batch) {
    return panels.newestFirst(batch.id());
  }

  public Optional<Panel> latest(Batch batch) {
    return history(batch).stream().findFirst();
  }

  List<PanelMapper.Point> trend(Batch batch, String analyte) {
    if (!ANALYTES.contains(analyte)) {
      throw Problems.badRequest("Choose ph, acidity, freeSo2 or alcohol");
    }
    return panels.series(batch.id(), JdbcUtils.convertPropertyNameToUnderscoreName(analyte));
  }
}
