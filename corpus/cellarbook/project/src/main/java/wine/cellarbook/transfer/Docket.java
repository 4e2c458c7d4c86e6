package wine.cellarbook.transfer;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import wine.cellarbook.Problems;
import wine.cellarbook.batch.Batch;
import wine.cellarbook.lab.Panel;

/** The file that travels with wine sold in bulk. Dates are written as yyyy-mm-dd. */
public class Docket {

  /** A lab panel, with its readings in the order pH, acidity, free SO2, alcohol. */
  public static class Analysis {
    public String sampledOn;
    public double[] readings;
  }

  public String name;
  public String variety;
  public int vintage;
  public int litres;
  public String signedBy;
  public List<Analysis> analyses = new ArrayList<>();

  static Docket of(Batch batch, List<Panel> panels, String signedBy) {
    var docket = new Docket();
    docket.name = batch.name();
    docket.variety = batch.variety();
    docket.vintage = batch.vintage();
    docket.litres = batch.litres();
    docket.signedBy = signedBy;
    for (Panel panel : panels) {
      var analysis = new Analysis();
      analysis.sampledOn = panel.sampledOn().toString();
      analysis.readings = new double[] {panel.ph(), panel.acidity(), panel.freeSo2(), panel.alcohol()};
      docket.analyses.add(analysis);
    }
    return docket;
  }

  Batch.Details wine() {
    return new Batch.Details(name, variety, vintage, litres);
  }

  List<Panel> panels() {
    try {
      return analyses.stream()
          .map(a -> new Panel(LocalDate.parse(a.sampledOn), a.readings[0], a.readings[1], a.readings[2], a.readings[3]))
          .toList();
    } catch (RuntimeException e) {
      throw Problems.badRequest("Each analysis needs a date and four readings");
    }
  }
}
