package matchday.league;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import matchday.league.Model.Team;

/** Pairs every team with every other, home and away, one round a week. */
public final class Draw {
  public record Pairing(int homeId, int awayId, LocalDate playedOn) {}

  private static final int BYE = -1;

  private Draw() {}

  public static List<Pairing> season(List<Team> teams, LocalDate opening) {
    List<Integer> circle = new ArrayList<>(teams.stream().map(Team::id).toList());
    if (circle.size() % 2 == 1) {
      circle.add(BYE);
    }
    int rounds = circle.size() - 1;
    List<Pairing> pairings = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      for (int seat = 0; seat < circle.size() / 2; seat++) {
        int home = circle.get(round % 2 == 0 ? seat : rounds - seat);
        int away = circle.get(round % 2 == 0 ? rounds - seat : seat);
        if (home != BYE && away != BYE) {
          pairings.add(new Pairing(home, away, opening.plusWeeks(round)));
          pairings.add(new Pairing(away, home, opening.plusWeeks(round + rounds)));
        }
      }
      // The first seat stays put while the others move round.
      Collections.rotate(circle.subList(1, circle.size()), 1);
    }
    return pairings;
  }
}
