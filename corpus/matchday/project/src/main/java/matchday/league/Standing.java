package matchday.league;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import matchday.league.Model.Fixture;
import matchday.league.Model.Team;

/** One line of a league table. */
public record Standing(int teamId, String team, int played, int goalsFor, int goalsAgainst, int points) {
  private static final Comparator<Standing> RANK = Comparator.comparingInt(Standing::points)
      .thenComparingInt(Standing::difference)
      .thenComparingInt(Standing::goalsFor)
      .reversed()
      .thenComparing(Standing::team);

  public static List<Standing> table(List<Team> teams, List<Fixture> fixtures) {
    Map<Integer, Standing> lines = new HashMap<>();
    for (Team team : teams) {
      lines.put(team.id(), new Standing(team.id(), team.name(), 0, 0, 0, 0));
    }
    for (Fixture match : fixtures) {
      if (match.agreed()) {
        lines.computeIfPresent(match.homeId(), (id, line) -> line.after(match.homeGoals(), match.awayGoals()));
        lines.computeIfPresent(match.awayId(), (id, line) -> line.after(match.awayGoals(), match.homeGoals()));
      }
    }
    return lines.values().stream().sorted(RANK).toList();
  }

  public int difference() {
    return goalsFor - goalsAgainst;
  }

  private Standing after(int scored, int conceded) {
    int earned = scored > conceded ? 3 : scored == conceded ? 1 : 0;
    return new Standing(teamId, team, played + 1, goalsFor + scored, goalsAgainst + conceded, points + earned);
  }
}
