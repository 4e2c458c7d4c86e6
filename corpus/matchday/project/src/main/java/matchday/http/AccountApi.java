package matchday.http;

import io.javalin.http.Context;
import java.util.Map;
import matchday.league.Model.Account;
import matchday.league.Passwords;
import matchday.league.Refusal;
import matchday.league.Rules;
import matchday.store.Accounts;

public record AccountApi(Accounts accounts) {
  record Registration(String name, String email, String password) {}

  record Credentials(String email, String password) {}

  public void register(Context ctx) {
    Registration form = ctx.bodyValidator(Registration.class).get();
    String email = Rules.email(form.email());
    String name = Rules.text("The name", form.name(), 80);
    if (!accounts.create(name, email, Passwords.hash(Rules.password(form.password())), false)) {
      throw Refusal.conflict("That address already has an account");
    }
    ctx.status(201);
  }

  public void signIn(Context ctx) {
    Credentials given = ctx.bodyValidator(Credentials.class).get();
    String password = Rules.password(given.password());
    Account account = accounts.byEmail(Rules.text("The address", given.email(), 120))
        .filter(found -> Passwords.verify(password, found.passwordHash()))
        .orElseThrow(() -> Refusal.signedOut("Wrong address or password"));
    ctx.header("Cache-Control", "no-store");
    ctx.status(201).json(Map.of("token", accounts.issueToken(account), "name", account.name()));
  }

  public void signOut(Context ctx) {
    accounts.revokeTokens(Gate.caller(ctx));
    ctx.status(204);
  }
}
