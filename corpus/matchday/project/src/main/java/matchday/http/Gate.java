package matchday.http;

import io.javalin.http.Context;
import io.javalin.http.Handler;
import matchday.league.Model.Account;
import matchday.league.Refusal;
import matchday.store.Accounts;

/** Turns the bearer token into an account, on the routes that name a role. */
public record Gate(Accounts accounts) implements Handler {
  private static final String SCHEME = "Bearer ";

  @Override
  public void handle(Context ctx) {
    if (ctx.routeRoles().isEmpty()) {
      return;
    }
    String header = ctx.header("Authorization");
    if (header == null || !header.startsWith(SCHEME)) {
      throw Refusal.signedOut("Sign in first");
    }
    Account account = accounts.byToken(header.substring(SCHEME.length()))
        .orElseThrow(() -> Refusal.signedOut("Sign in again"));
    if (ctx.routeRoles().contains(Role.SECRETARY) && !account.secretary()) {
      throw Refusal.forbidden("Only the league secretary can do that");
    }
    ctx.attribute("caller", account);
  }

  static Account caller(Context ctx) {
    return ctx.attribute("caller");
  }
}
