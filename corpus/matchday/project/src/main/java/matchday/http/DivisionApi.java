package matchday.http;

import io.javalin.http.Context;
import java.io.IOException;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import matchday.files.SeasonPack;
import matchday.league.Draw;
import matchday.league.Model.Division;
import matchday.league.Refusal;
import matchday.league.Rules;
import matchday.league.Standing;
import matchday.store.Divisions;
import matchday.store.Fixtures;
import matchday.store.Teams;

public record DivisionApi(Divisions divisions, Teams teams, Fixtures fixtures) {
  record Season(String opening) {}

  public void list(Context ctx) {
    ctx.json(divisions.all());
  }

  public void table(Context ctx) {
    ctx.json(standings(division(ctx)));
  }

  public void leaders(Context ctx) {
    String measure = ctx.queryParamAsClass("by", String.class).getOrDefault("goals");
    ctx.json(divisions.leaders(division(ctx), measure));
  }

  public void fixtures(Context ctx) {
    ctx.json(fixtures.in(division(ctx)));
  }

  public void draw(Context ctx) {
    Division division = division(ctx);
    String opening = Rules.text("The opening day", ctx.bodyValidator(Season.class).get().opening(), 10);
    if (!fixtures.in(division).isEmpty()) {
      throw Refusal.conflict("The draw has been made");
    }
    try {
      fixtures.schedule(Draw.season(teams.in(division), LocalDate.parse(opening)));
    } catch (DateTimeParseException e) {
      throw Refusal.invalid("Give the opening day as YYYY-MM-DD");
    }
    ctx.status(201).json(fixtures.in(division));
  }

  public void pack(Context ctx) throws IOException, InterruptedException {
    Division division = division(ctx);
    String folder = ctx.queryParamAsClass("folder", String.class).getOrDefault("season");
    SeasonPack pack = new SeasonPack(standings(division), fixtures.in(division));
    byte[] archive = pack.archive(Rules.text("The folder's name", folder, 160));
    ctx.header("Content-Disposition", "attachment; filename=division-" + division.id() + ".tar.gz");
    ctx.contentType("application/gzip").result(archive);
  }

  /** The table as a page that clubs put in a frame on their own sites. */
  public void embed(Context ctx) {
    Division division = division(ctx);
    TableWidget widget = new TableWidget(standings(division));
    widget.colour(ctx.queryParam("colour"));
    ctx.html(widget.render(division.name()));
  }

  /** One club's line of the table, for a sidebar. */
  public void badge(Context ctx) {
    List<Standing> table = standings(division(ctx));
    String club = ctx.queryParamAsClass("club", String.class).get();
    ctx.html(TableWidget.badge(table, club));
  }

  private List<Standing> standings(Division division) {
    return Standing.table(teams.in(division), fixtures.in(division));
  }

  private Division division(Context ctx) {
    return divisions.get(ctx.pathParamAsClass("division", Integer.class).get());
  }
}
