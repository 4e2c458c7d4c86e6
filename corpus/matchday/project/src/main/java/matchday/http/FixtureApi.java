package matchday.http;

import io.javalin.http.Context;
import java.util.List;
import matchday.league.Model.Account;
import matchday.league.Model.Appearance;
import matchday.league.Model.Fixture;
import matchday.league.Model.Team;
import matchday.league.Refusal;
import matchday.league.Rules;
import matchday.league.TeamSheet;
import matchday.store.Fixtures;
import matchday.store.Teams;

/** The home side reports a score and the visitors agree to it. The secretary may stand in for either. */
public record FixtureApi(Fixtures fixtures, Teams teams) {
  record Result(int homeGoals, int awayGoals, List<Appearance> sheet) {}

  public void report(Context ctx) {
    Fixture fixture = fixture(ctx);
    Team home = side(ctx, fixture.homeId());
    Result result = result(ctx);
    List<Appearance> sheet = TeamSheet.check(result.sheet(), teams.squad(home), result.homeGoals());
    fixtures.report(fixture, result.homeGoals(), result.awayGoals(), sheet);
    ctx.json(fixtures.get(fixture.id()));
  }

  public void agree(Context ctx) {
    Fixture fixture = fixture(ctx);
    Team away = side(ctx, fixture.awayId());
    Result result = result(ctx);
    List<Appearance> sheet = TeamSheet.check(result.sheet(), teams.squad(away), result.awayGoals());
    fixtures.agree(fixture, result.homeGoals(), result.awayGoals(), sheet);
    ctx.json(fixtures.get(fixture.id()));
  }

  private Fixture fixture(Context ctx) {
    return fixtures.get(ctx.pathParamAsClass("fixture", Integer.class).get());
  }

  private Team side(Context ctx, int teamId) {
    Account caller = Gate.caller(ctx);
    Team team = teams.get(teamId);
    if (!team.ledBy(caller) && !caller.secretary()) {
      throw Refusal.forbidden("That is for the captain of " + team.name());
    }
    return team;
  }

  private static Result result(Context ctx) {
    Result result = ctx.bodyValidator(Result.class).get();
    Rules.number("Home goals", result.homeGoals(), 0, 50);
    Rules.number("Away goals", result.awayGoals(), 0, 50);
    return result;
  }
}
