package matchday.league;

import com.fasterxml.jackson.annotation.JsonIgnore;

/** The rows that the league keeps. */
public final class Model {
  private Model() {}

  public record Account(int id, String name, String passwordHash, boolean secretary) {}

  public record Division(int id, String name) {}

  public record Team(int id, int divisionId, @JsonIgnore Integer captainId, String name, String ground) {
    public boolean ledBy(Account account) {
      return captainId != null && captainId == account.id();
    }
  }

  public record Player(int id, String name, int shirt) {}

  /** The goals are null until the home side reports them, and count once the visitors agree. */
  public record Fixture(
      int id, int divisionId, String playedOn, String ground,
      int homeId, String home, int awayId, String away,
      Integer homeGoals, Integer awayGoals, boolean agreed) {}

  public record Appearance(int playerId, int goals, int cards) {}

  public record Leader(String player, String team, int total) {}
}
