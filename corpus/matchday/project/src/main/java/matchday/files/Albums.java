package matchday.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import matchday.league.Model.Team;
import matchday.league.Refusal;

/** Each team's photographs, in a folder of its own. */
public record Albums(Path root) {
  private static final int MAX_PHOTOS = 60;
  private static final int MAX_BYTES = 4 << 20;

  public List<String> names(Team team) throws IOException {
    try (Stream<Path> files = Files.list(folder(team))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  public byte[] read(Team team, String name) throws IOException {
    if (!names(team).contains(name)) {
      throw Refusal.missing("photo");
    }
    return Files.readAllBytes(folder(team).resolve(name));
  }

  /** Unpacks the pictures in a zip file, and passes over whatever else a phone put in it. */
  public int addAll(Team team, InputStream archive) throws IOException {
    Path album = folder(team);
    int room = MAX_PHOTOS - names(team).size();
    int added = 0;
    int seen = 0;
    try (ZipInputStream zip = new ZipInputStream(archive)) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        byte[] content = zip.readNBytes(MAX_BYTES + 1);
        if (content.length > MAX_BYTES || ++seen > 2 * MAX_PHOTOS) {
          throw Refusal.invalid("The archive is too large");
        }
        String name = entry.getName();
        if (isPicture(name) && added < room) {
          Path target = album.resolve(name);
          if (Files.isDirectory(target.getParent())) {
            Files.write(target, content);
            added++;
          }
        }
      }
    }
    return added;
  }

  private static boolean isPicture(String name) {
    return name.endsWith(".jpg") || name.endsWith(".png");
  }

  private Path folder(Team team) throws IOException {
    return Files.createDirectories(root.resolve(Integer.toString(team.id())));
  }
}
