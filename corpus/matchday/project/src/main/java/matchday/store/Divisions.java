package matchday.store;

import java.util.List;
import matchday.league.Model.Division;
import matchday.league.Model.Leader;
import matchday.league.Refusal;
import org.jdbi.v3.core.Jdbi;

public record Divisions(Jdbi jdbi) {
  public List<Division> all() {
    return jdbi.withHandle(h -> h.select("SELECT * FROM division ORDER BY id").mapTo(Division.class).list());
  }

  public Division get(int id) {
    return jdbi.withHandle(h -> h.select("SELECT * FROM division WHERE id = ?", id).mapTo(Division.class).findOne())
        .orElseThrow(() -> Refusal.missing("division"));
  }

  /** The ten players with the most of something, over agreed results. */
  public List<Leader> leaders(Division division, String measure) {
    String total = switch (measure) {
      case "goals", "cards" -> "SUM(a." + measure + ")";
      case "games" -> "COUNT(*)";
      default -> throw Refusal.invalid("Rank by goals, cards or games");
    };
    String sql = """
        SELECT p.name AS player, t.name AS team, %s AS total
        FROM appearance a
        JOIN fixture f ON f.id = a.fixture_id AND f.agreed
        JOIN player p ON p.id = a.player_id
        JOIN team t ON t.id = p.team_id
        WHERE t.division_id = ?
        GROUP BY p.id, p.name, t.name ORDER BY total DESC, player LIMIT 10""".formatted(total);
    return jdbi.withHandle(h -> h.select(sql, division.id()).mapTo(Leader.class).list());
  }
}
