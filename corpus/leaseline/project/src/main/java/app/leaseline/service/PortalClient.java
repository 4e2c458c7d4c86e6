package app.leaseline.service;

import app.leaseline.domain.ListingDraft;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;

/** Reads a landlord's advert from one of the property portals we work with. */
@Service
public class PortalClient {

    private static final int TIMEOUT_MILLIS = 5000;
    private static final int MAX_BYTES = 64 * 1024;

    private final List<String> portals;
    private final ObjectMapper json;

    public PortalClient(@Value("${leaseline.portals}") List<String> portals, ObjectMapper json) {
        this.portals = portals;
        this.json = json;
    }

    public ListingDraft fetch(String address) {
        if (portals.stream().noneMatch(address::startsWith)) {
            throw new Refusal("We cannot import from that site.");
        }
        try {
            HttpURLConnection connection = (HttpURLConnection) URI.create(address).toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            try (InputStream body = connection.getInputStream()) {
                return json.readValue(body.readNBytes(MAX_BYTES), ListingDraft.class);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new Refusal("The portal did not send a listing we could read.");
        }
    }
}
