package org.stackroom.leaflets;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** The folder of reading guides, event programmes and forms that anyone may take. */
@Component
class LeafletRack {

    private final Path folder;

    LeafletRack(@Value("${stackroom.home}") String home) throws IOException {
        this.folder = Files.createDirectories(Path.of(home, "leaflets").toAbsolutePath().normalize());
    }

    List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    Optional<byte[]> take(String name) throws IOException {
        Path file = folder.resolve(name);
        if (!file.startsWith(folder) || !Files.isRegularFile(file)) {
            return Optional.empty();
        }
        return Optional.of(Files.readAllBytes(file));
    }

    /** Adds a leaflet, or replaces last season's edition of it. */
    void put(String name, InputStream content) throws IOException {
        String tidy = name.replaceAll("[^A-Za-z0-9.]+", "-").replaceFirst("^[.-]+", "");
        Path file = folder.resolve(tidy.isEmpty() ? "leaflet" : tidy);
        Files.copy(content, file, StandardCopyOption.REPLACE_EXISTING);
    }
}
