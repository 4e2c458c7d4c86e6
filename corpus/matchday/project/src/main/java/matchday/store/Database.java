package matchday.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import matchday.league.Model;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

public final class Database {
  private Database() {}

  /** Opens the league's database, which a first start fills with a sample division. */
  public static Jdbi open(Path home) throws IOException {
    boolean fresh = Files.notExists(home.resolve("league.mv.db"));
    Jdbi jdbi = Jdbi.create("jdbc:h2:" + home.resolve("league") + ";DB_CLOSE_DELAY=-1");
    for (Class<?> row : Model.class.getDeclaredClasses()) {
      jdbi.registerRowMapper(ConstructorMapper.factory(row));
    }
    if (fresh) {
      for (String script : List.of("/db/schema.sql", "/db/sample.sql")) {
        try (InputStream in = Database.class.getResourceAsStream(script)) {
          String sql = new String(in.readAllBytes(), StandardCharsets.UTF_8);
          jdbi.useHandle(h -> h.createScript(sql).execute());
        }
      }
    }
    return jdbi;
  }
}
