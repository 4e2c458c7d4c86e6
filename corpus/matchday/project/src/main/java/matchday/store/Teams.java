package matchday.store;

import java.util.List;
import matchday.league.Model.Account;
import matchday.league.Model.Division;
import matchday.league.Model.Player;
import matchday.league.Model.Team;
import matchday.league.Refusal;
import org.jdbi.v3.core.Jdbi;

public record Teams(Jdbi jdbi) {
  public Team get(int id) {
    return jdbi.withHandle(h -> h.select("SELECT * FROM team WHERE id = ?", id).mapTo(Team.class).findOne())
        .orElseThrow(() -> Refusal.missing("team"));
  }

  public List<Team> in(Division division) {
    return jdbi.withHandle(h -> h.select("SELECT * FROM team WHERE division_id = ? ORDER BY id", division.id())
        .mapTo(Team.class)
        .list());
  }

  public int enter(Division division, Account captain, String name, String ground) {
    return jdbi.withHandle(h -> {
      if (h.select("SELECT id FROM team WHERE captain_id = ? OR name = ?", captain.id(), name)
          .mapTo(int.class).findFirst().isPresent()) {
        throw Refusal.conflict("That name is taken, or you already have a team");
      }
      return h.createUpdate("INSERT INTO team (division_id, captain_id, name, ground) VALUES (?, ?, ?, ?)")
          .bind(0, division.id())
          .bind(1, captain.id())
          .bind(2, name)
          .bind(3, ground)
          .executeAndReturnGeneratedKeys("id")
          .mapTo(int.class)
          .one();
    });
  }

  public void move(Team team, String ground) {
    jdbi.useHandle(h -> h.execute("UPDATE team SET ground = ? WHERE id = ?", ground, team.id()));
  }

  public List<Player> squad(Team team) {
    return jdbi.withHandle(h -> h.select("SELECT * FROM player WHERE team_id = ? ORDER BY shirt", team.id())
        .mapTo(Player.class)
        .list());
  }

  public void sign(Team team, String name, int shirt) {
    jdbi.useHandle(h -> h.execute("INSERT INTO player (team_id, name, shirt) VALUES (?, ?, ?)", team.id(), name, shirt));
  }
}
