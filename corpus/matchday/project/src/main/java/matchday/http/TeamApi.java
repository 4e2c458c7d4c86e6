package matchday.http;

import io.javalin.http.Context;
import io.javalin.http.UploadedFile;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipException;
import matchday.files.Albums;
import matchday.league.Model.Division;
import matchday.league.Model.Player;
import matchday.league.Model.Team;
import matchday.league.Refusal;
import matchday.league.Rules;
import matchday.league.TeamSheet;
import matchday.store.Divisions;
import matchday.store.Fixtures;
import matchday.store.Teams;

public record TeamApi(Teams teams, Divisions divisions, Fixtures fixtures, Albums albums) {
  record Entry(int divisionId, String name, String ground) {}

  record Move(String ground) {}

  record Signing(String name, int shirt) {}

  public void enter(Context ctx) {
    Entry entry = ctx.bodyValidator(Entry.class).get();
    Division division = divisions.get(entry.divisionId());
    if (!fixtures.in(division).isEmpty()) {
      throw Refusal.conflict("Entries closed when the draw was made");
    }
    String name = Rules.text("The name", entry.name(), 60);
    int id = teams.enter(division, Gate.caller(ctx), name, Rules.text("The ground", entry.ground(), 200));
    ctx.status(201).json(teams.get(id));
  }

  public void show(Context ctx) throws IOException {
    Team team = team(ctx);
    ctx.json(Map.of("team", team, "players", teams.squad(team), "photos", albums.names(team)));
  }

  public void move(Context ctx) {
    Move move = ctx.bodyValidator(Move.class).get();
    teams.move(ownTeam(ctx), Rules.text("The ground", move.ground(), 200));
    ctx.status(204);
  }

  public void groundDiary(Context ctx) {
    ctx.json(fixtures.atGroundOf(team(ctx)));
  }

  public void sign(Context ctx) {
    Team team = ownTeam(ctx);
    Signing signing = ctx.bodyValidator(Signing.class).get();
    String name = TeamSheet.playerName(signing.name());
    int shirt = Rules.number("The shirt number", signing.shirt(), 1, 99);
    List<Player> squad = teams.squad(team);
    if (squad.size() >= TeamSheet.SQUAD_SIZE || squad.stream().anyMatch(player -> player.shirt() == shirt)) {
      throw Refusal.conflict("The squad is full, or that shirt is taken");
    }
    teams.sign(team, name, shirt);
    ctx.status(201).json(teams.squad(team));
  }

  public void addPhotos(Context ctx) throws IOException {
    Team team = ownTeam(ctx);
    UploadedFile upload = ctx.uploadedFile("album");
    if (upload == null) {
      throw Refusal.invalid("Attach a zip file as album");
    }
    try {
      ctx.json(Map.of("added", albums.addAll(team, upload.content())));
    } catch (ZipException | EOFException | IllegalArgumentException e) {
      throw Refusal.invalid("That zip file cannot be read");
    }
  }

  public void photo(Context ctx) throws IOException {
    String name = ctx.pathParam("name");
    byte[] picture = albums.read(team(ctx), name);
    ctx.contentType(name.endsWith(".png") ? "image/png" : "image/jpeg").result(picture);
  }

  private Team team(Context ctx) {
    return teams.get(ctx.pathParamAsClass("team", Integer.class).get());
  }

  private Team ownTeam(Context ctx) {
    Team team = team(ctx);
    if (!team.ledBy(Gate.caller(ctx))) {
      throw Refusal.forbidden("Only the team's captain can do that");
    }
    return team;
  }
}
