package matchday.league;

import java.util.List;
import java.util.regex.Pattern;
import matchday.league.Model.Appearance;
import matchday.league.Model.Player;

/** The county's requirements for the people on a team sheet. */
public final class TeamSheet {
  public static final int SQUAD_SIZE = 30;

  // Up to ten words, as in "J. R. O'Neill-Okafor".
  private static final Pattern NAME = Pattern.compile("(\\p{L}+[ .'-]{0,2}){1,10}");

  private TeamSheet() {}

  public static String playerName(String value) {
    String name = Rules.text("The name", value, 80);
    if (!NAME.matcher(name).matches()) {
      throw Refusal.invalid("Give the name as it is on the player's registration card");
    }
    return name;
  }

  /** Own goals belong to nobody, so the players' goals may add up to less than the score. */
  public static List<Appearance> check(List<Appearance> sheet, List<Player> squad, int scored) {
    if (sheet == null) {
      return List.of();
    }
    for (Appearance line : sheet) {
      if (line == null || squad.stream().noneMatch(player -> player.id() == line.playerId())) {
        throw Refusal.invalid("Every player must be registered with the team");
      }
      Rules.number("Goals", line.goals(), 0, scored);
      Rules.number("Cards", line.cards(), 0, 2);
    }
    if (sheet.stream().map(Appearance::playerId).distinct().count() < sheet.size()) {
      throw Refusal.invalid("A player is listed twice");
    }
    if (sheet.stream().mapToInt(Appearance::goals).sum() > scored) {
      throw Refusal.invalid("The scorers have more goals than the team");
    }
    return sheet;
  }
}
