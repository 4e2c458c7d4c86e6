package matchday.store;

import java.util.Optional;
import matchday.league.Model.Account;
import matchday.league.Passwords;
import org.jdbi.v3.core.Jdbi;

public record Accounts(Jdbi jdbi) {
  /** Returns false when the address already has an account. */
  public boolean create(String name, String email, String passwordHash, boolean secretary) {
    return jdbi.withHandle(h -> h.createUpdate("""
            INSERT INTO account (name, email, password_hash, secretary)
            SELECT :name, LOWER(:email), :hash, :secretary
            WHERE NOT EXISTS (SELECT 1 FROM account WHERE email = LOWER(:email))""")
        .bind("name", name)
        .bind("email", email)
        .bind("hash", passwordHash)
        .bind("secretary", secretary)
        .execute() == 1);
  }

  public Optional<Account> byEmail(String email) {
    return jdbi.withHandle(h -> h.select("SELECT * FROM account WHERE email = LOWER(?)", email)
        .mapTo(Account.class)
        .findOne());
  }

  public Optional<Account> byToken(String token) {
    return jdbi.withHandle(h -> h.createQuery("""
            SELECT a.* FROM account a JOIN token t ON t.account_id = a.id
            WHERE t.fingerprint = :fingerprint AND t.expires_at > CURRENT_TIMESTAMP""")
        .bind("fingerprint", Passwords.fingerprint(token))
        .mapTo(Account.class)
        .findOne());
  }

  public String issueToken(Account account) {
    String token = Passwords.newToken();
    jdbi.useHandle(h -> {
      h.execute("DELETE FROM token WHERE expires_at < CURRENT_TIMESTAMP");
      h.execute("INSERT INTO token VALUES (?, ?, DATEADD(DAY, 14, CURRENT_TIMESTAMP))",
          Passwords.fingerprint(token), account.id());
    });
    return token;
  }

  public void revokeTokens(Account account) {
    jdbi.useHandle(h -> h.execute("DELETE FROM token WHERE account_id = ?", account.id()));
  }
}
