package org.stackroom.readinglist;

import java.beans.XMLDecoder;
import java.beans.XMLEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** A list of ISBNs in the file format of the county's catalogue kiosks. */
final class ListFile {

    private static final int MAX_ENTRIES = 500;

    private ListFile() {
    }

    static byte[] write(List<String> isbns) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (XMLEncoder encoder = new XMLEncoder(bytes)) {
            encoder.writeObject(new ArrayList<>(isbns));
        }
        return bytes.toByteArray();
    }

    static List<String> read(InputStream file) throws IOException {
        try (XMLDecoder decoder = new XMLDecoder(file)) {
            if (decoder.readObject() instanceof List<?> entries) {
                return entries.stream().limit(MAX_ENTRIES).map(String::valueOf).toList();
            }
            throw new IOException("The file holds no list");
        } catch (ArrayIndexOutOfBoundsException e) {
            throw new IOException("The file is empty", e);
        }
    }
}
