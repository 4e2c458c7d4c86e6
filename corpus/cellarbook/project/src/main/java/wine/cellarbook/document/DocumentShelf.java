package wine.cellarbook.document;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import wine.cellarbook.Problems;
import wine.cellarbook.batch.Batch;

/** Weighbridge tickets, certificates and other paperwork, in one folder for each batch. */
@Component
public class DocumentShelf {

  private static final Pattern FILE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9 ._-]{0,79}");

  private final Path root;

  DocumentShelf(@Value("${cellarbook.home}") String home) {
    this.root = Path.of(home, "documents").toAbsolutePath().normalize();
  }

  public void put(Batch batch, String name, byte[] content) throws IOException {
    if (name == null || !FILE_NAME.matcher(name).matches()) {
      throw Problems.badRequest("Name the file with letters, digits, blanks, dots and dashes");
    }
    Files.write(folderOf(batch).resolve(name), content);
  }

  List<String> names(Batch batch) throws IOException {
    try (var files = Files.list(folderOf(batch))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  byte[] read(Batch batch, String name) throws IOException {
    Path folder = folderOf(batch);
    Path file = folder.resolve(name);
    if (!file.startsWith(folder) || !Files.isRegularFile(file)) {
      throw Problems.missing("document");
    }
    return Files.readAllBytes(file);
  }

  Path folderOf(Batch batch) throws IOException {
    return Files.createDirectories(root.resolve(batch.id()));
  }
}
