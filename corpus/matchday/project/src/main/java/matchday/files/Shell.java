package matchday.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Runs the system's archive tools. */
final class Shell {
  private Shell() {}

  static byte[] output(Path directory, String pipeline) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", pipeline);
    Process process = builder.directory(directory.toFile()).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    process.getOutputStream().close();
    try (InputStream stdout = process.getInputStream()) {
      byte[] bytes = stdout.readAllBytes();
      if (process.waitFor() != 0) {
        throw new IOException("The archiver ended with status " + process.exitValue());
      }
      return bytes;
    }
  }
}
