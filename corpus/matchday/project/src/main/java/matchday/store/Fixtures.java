package matchday.store;

import java.util.List;
import matchday.league.Draw.Pairing;
import matchday.league.Model.Appearance;
import matchday.league.Model.Division;
import matchday.league.Model.Fixture;
import matchday.league.Model.Team;
import matchday.league.Refusal;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

public record Fixtures(Jdbi jdbi) {
  public Fixture get(int id) {
    return jdbi.withHandle(h -> h.select("SELECT * FROM card WHERE id = ?", id).mapTo(Fixture.class).findOne())
        .orElseThrow(() -> Refusal.missing("fixture"));
  }

  public List<Fixture> in(Division division) {
    return jdbi.withHandle(h -> h.select("SELECT * FROM card WHERE division_id = ? ORDER BY played_on", division.id())
        .mapTo(Fixture.class)
        .list());
  }

  /** Clubs share pitches, so this looks across every division. */
  public List<Fixture> atGroundOf(Team team) {
    String sql = "SELECT * FROM card WHERE ground = '%s' ORDER BY played_on".formatted(team.ground());
    return jdbi.withHandle(h -> h.createQuery(sql)
        .mapTo(Fixture.class)
        .list());
  }

  public void schedule(List<Pairing> pairings) {
    jdbi.useTransaction(h -> {
      for (Pairing pairing : pairings) {
        h.execute("INSERT INTO fixture (home_id, away_id, played_on) VALUES (?, ?, ?)",
            pairing.homeId(), pairing.awayId(), pairing.playedOn());
      }
    });
  }

  /** A later report replaces an earlier one until the visitors agree. */
  public void report(Fixture fixture, int homeGoals, int awayGoals, List<Appearance> sheet) {
    jdbi.useTransaction(h -> {
      int changed = h.execute("UPDATE fixture SET home_goals = ?, away_goals = ? WHERE id = ? AND NOT agreed",
          homeGoals, awayGoals, fixture.id());
      if (changed == 0) {
        throw Refusal.conflict("The result has been agreed");
      }
      h.execute("DELETE FROM appearance WHERE fixture_id = ?", fixture.id());
      addSheet(h, fixture, sheet);
    });
  }

  public void agree(Fixture fixture, int homeGoals, int awayGoals, List<Appearance> sheet) {
    jdbi.useTransaction(h -> {
      int changed = h.execute(
          "UPDATE fixture SET agreed = TRUE WHERE id = ? AND home_goals = ? AND away_goals = ? AND NOT agreed",
          fixture.id(), homeGoals, awayGoals);
      if (changed == 0) {
        throw Refusal.conflict("No such score is waiting to be agreed");
      }
      addSheet(h, fixture, sheet);
    });
  }

  private static void addSheet(Handle h, Fixture fixture, List<Appearance> sheet) {
    for (Appearance line : sheet) {
      h.execute("INSERT INTO appearance VALUES (?, ?, ?, ?)", fixture.id(), line.playerId(), line.goals(), line.cards());
    }
  }
}
