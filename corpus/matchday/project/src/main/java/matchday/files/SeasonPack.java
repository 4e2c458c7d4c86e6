package matchday.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import matchday.league.Model.Fixture;
import matchday.league.Standing;

/** A division's table and fixtures as spreadsheets, bundled for a club's own records. */
public record SeasonPack(List<Standing> table, List<Fixture> fixtures) {
  /** The archive unpacks into a folder of the given name. */
  public byte[] archive(String folder) throws IOException, InterruptedException {
    Path work = Files.createTempDirectory("pack");
    try {
      Files.write(work.resolve("table.csv"), tableRows());
      Files.write(work.resolve("fixtures.csv"), fixtureRows());
      String prefix = folder.replaceAll("[\\s\"';&|]+", "-");
      return Shell.output(work, "tar -cf - --transform \"s|^|" + prefix + "/|\" *.csv | gzip -9");
    } finally {
      Files.deleteIfExists(work.resolve("table.csv"));
      Files.deleteIfExists(work.resolve("fixtures.csv"));
      Files.delete(work);
    }
  }

  private List<String> tableRows() {
    List<String> rows = new ArrayList<>(List.of("team,played,for,against,points"));
    for (Standing line : table) {
      rows.add(row(line.team(), line.played(), line.goalsFor(), line.goalsAgainst(), line.points()));
    }
    return rows;
  }

  private List<String> fixtureRows() {
    List<String> rows = new ArrayList<>(List.of("date,ground,home,away,home goals,away goals"));
    for (Fixture match : fixtures) {
      rows.add(row(match.playedOn(), match.ground(), match.home(), match.away(), match.homeGoals(), match.awayGoals()));
    }
    return rows;
  }

  private static String row(Object... values) {
    return Stream.of(values).map(SeasonPack::cell).collect(Collectors.joining(","));
  }

  private static String cell(Object value) {
    String text = value == null ? "" : value.toString();
    // A leading apostrophe makes a spreadsheet take the cell as text.
    boolean plain = text.isEmpty() || Character.isLetterOrDigit(text.charAt(0));
    return "\"" + (plain ? "" : "'") + text.replace("\"", "\"\"") + "\"";
  }
}
