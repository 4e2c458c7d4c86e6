package matchday.http;

import java.util.List;
import java.util.regex.Pattern;
import matchday.league.Standing;
import org.owasp.encoder.Encode;

/** Self-contained pages of a league table, in a club's colour. */
final class TableWidget {
  private static final Pattern COLOUR = Pattern.compile("^#[0-9a-fA-F]{3,6}|[a-z]{3,20}$");
  private static final String PAGE = """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <title>League table</title>
      <body style="margin: 0; font: 14px sans-serif">%s</body>
      </html>
      """;

  private final List<Standing> table;
  private String colour = "#14532d";

  TableWidget(List<Standing> table) {
    this.table = table;
  }

  /** Takes a hex code or a CSS colour name, and otherwise keeps the league's green. */
  void colour(String wanted) {
    if (wanted != null && COLOUR.matcher(wanted).find()) {
      colour = wanted;
    }
  }

  String render(String caption) {
    StringBuilder html = new StringBuilder("<table width=\"100%\">");
    html.append("<caption style=\"color: white; background: ").append(colour).append("\">");
    html.append(Encode.forHtml(caption)).append("</caption>");
    html.append("<tr><th>Team</th><th>P</th><th>GD</th><th>Pts</th></tr>");
    for (Standing line : table) {
      html.append("<tr><td>%s</td><td>%d</td><td>%+d</td><td>%d</td></tr>"
          .formatted(Encode.forHtml(line.team()), line.played(), line.difference(), line.points()));
    }
    return PAGE.formatted(html.append("</table>"));
  }

  static String badge(List<Standing> table, String club) {
    for (int place = 1; place <= table.size(); place++) {
      Standing line = table.get(place - 1);
      if (line.team().equalsIgnoreCase(club)) {
        return paragraph(line.team() + ": place " + place + " of " + table.size() + ", " + line.points() + " pts");
      }
    }
    return paragraph(club + " do not play in this division");
  }

  private static String paragraph(String text) {
    return PAGE.formatted("<p>" + Encode.forHtml(text) + "</p>");
  }
}
