package wine.cellarbook.document;

import java.io.IOException;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;
import wine.cellarbook.batch.Batch;

/** Packs a batch's paperwork for an auditor or a buyer. */
@Component
class Archiver {

  private final DocumentShelf shelf;

  Archiver(DocumentShelf shelf) {
    this.shelf = shelf;
  }

  byte[] pack(Batch batch, List<String> types) throws IOException {
    List<String> patterns = types.stream().map(Archiver::patternFor).toList();
    String command = "tar --ignore-failed-read -czf - " + (patterns.isEmpty() ? "." : String.join(" ", patterns));
    Process tar = new ProcessBuilder("sh", "-c", command)
        .directory(shelf.folderOf(batch).toFile())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
    try (var output = tar.getInputStream()) {
      byte[] archive = output.readAllBytes();
      if (tar.onExit().join().exitValue() != 0) {
        throw new IOException("tar could not pack batch " + batch.id());
      }
      return archive;
    }
  }

  private static String patternFor(String type) {
    return "./*." + StringUtils.deleteAny(type, " ./;&|`");
  }
}
