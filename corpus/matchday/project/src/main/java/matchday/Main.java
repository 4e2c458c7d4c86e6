package matchday;

import static io.javalin.apibuilder.ApiBuilder.delete;
import static io.javalin.apibuilder.ApiBuilder.get;
import static io.javalin.apibuilder.ApiBuilder.path;
import static io.javalin.apibuilder.ApiBuilder.post;
import static io.javalin.apibuilder.ApiBuilder.put;

import io.javalin.Javalin;
import io.javalin.config.SizeUnit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import matchday.files.Albums;
import matchday.http.AccountApi;
import matchday.http.DivisionApi;
import matchday.http.FixtureApi;
import matchday.http.Gate;
import matchday.http.Role;
import matchday.http.TeamApi;
import matchday.league.Passwords;
import matchday.league.Refusal;
import matchday.store.Accounts;
import matchday.store.Database;
import matchday.store.Divisions;
import matchday.store.Fixtures;
import matchday.store.Teams;
import org.jdbi.v3.core.Jdbi;

public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    Map<String, String> env = System.getenv();
    Path home = Files.createDirectories(Path.of(env.getOrDefault("MATCHDAY_DIR", "var")).toAbsolutePath());
    Jdbi jdbi = Database.open(home);

    String email = env.get("SECRETARY_EMAIL");
    String password = env.get("SECRETARY_PASSWORD");
    if (email != null && password != null) {
      new Accounts(jdbi).create("League secretary", email, Passwords.hash(password), true);
    }
    server(jdbi, home).start("127.0.0.1", Integer.parseInt(env.getOrDefault("PORT", "7070")));
  }

  private static Javalin server(Jdbi jdbi, Path home) {
    var accounts = new Accounts(jdbi);
    var divisions = new Divisions(jdbi);
    var teams = new Teams(jdbi);
    var fixtures = new Fixtures(jdbi);

    var accountApi = new AccountApi(accounts);
    var divisionApi = new DivisionApi(divisions, teams, fixtures);
    var teamApi = new TeamApi(teams, divisions, fixtures, new Albums(home.resolve("albums")));
    var fixtureApi = new FixtureApi(fixtures, teams);

    Javalin app = Javalin.create(config -> {
      config.showJavalinBanner = false;
      config.staticFiles.add("/public");
      config.jetty.multipartConfig.maxFileSize(20, SizeUnit.MB);
      config.jetty.multipartConfig.maxTotalRequestSize(21, SizeUnit.MB);
      config.router.apiBuilder(() -> {
        get("/embed/{division}", divisionApi::embed);
        get("/embed/{division}/badge", divisionApi::badge);
        post("/api/accounts", accountApi::register);
        post("/api/tokens", accountApi::signIn);
        delete("/api/tokens", accountApi::signOut, Role.CAPTAIN);
        path("/api/divisions", () -> {
          get(divisionApi::list);
          get("{division}/table", divisionApi::table);
          get("{division}/leaders", divisionApi::leaders);
          get("{division}/fixtures", divisionApi::fixtures);
          post("{division}/fixtures", divisionApi::draw, Role.SECRETARY);
          get("{division}/pack", divisionApi::pack, Role.CAPTAIN);
        });
        path("/api/teams", () -> {
          post(teamApi::enter, Role.CAPTAIN);
          get("{team}", teamApi::show);
          put("{team}/ground", teamApi::move, Role.CAPTAIN);
          get("{team}/ground/diary", teamApi::groundDiary);
          post("{team}/players", teamApi::sign, Role.CAPTAIN);
          post("{team}/photos", teamApi::addPhotos, Role.CAPTAIN);
          get("{team}/photos/{name}", teamApi::photo);
        });
        put("/api/fixtures/{fixture}/result", fixtureApi::report, Role.CAPTAIN);
        post("/api/fixtures/{fixture}/agreement", fixtureApi::agree, Role.CAPTAIN);
      });
    });
    app.before(ctx -> ctx.header("X-Content-Type-Options", "nosniff"));
    app.before(ctx -> {
      if (!ctx.path().startsWith("/embed/")) {
        ctx.header("X-Frame-Options", "DENY");
      }
    });
    app.beforeMatched(new Gate(accounts));
    app.exception(Refusal.class, (e, ctx) -> ctx.status(e.status()).json(Map.of("error", e.getMessage())));
    return app;
  }
}
