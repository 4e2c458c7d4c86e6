package matchday.league;

/** A request that the league turns down, with a reason fit to show to the caller. */
public final class Refusal extends RuntimeException {
  private final int status;

  private Refusal(int status, String reason) {
    super(reason);
    this.status = status;
  }

  public static Refusal invalid(String reason) {
    return new Refusal(400, reason);
  }

  public static Refusal signedOut(String reason) {
    return new Refusal(401, reason);
  }

  public static Refusal forbidden(String reason) {
    return new Refusal(403, reason);
  }

  public static Refusal missing(String what) {
    return new Refusal(404, "No such " + what);
  }

  public static Refusal conflict(String reason) {
    return new Refusal(409, reason);
  }

  public int status() {
    return status;
  }
}
