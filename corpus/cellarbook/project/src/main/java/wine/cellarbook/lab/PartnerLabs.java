package wine.cellarbook.lab;

import jakarta.validation.constraints.NotNull;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Set;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import wine.cellarbook.Problems;

/** Collects reports from the laboratories that wineries send their samples to. */
@Component
class PartnerLabs {

  /** The links in a laboratory's "your results are ready" message. Not every report has a certificate. */
  record Links(@NotNull URI resultsUrl, URI certificateUrl) {}

  private static final int MAX_CERTIFICATE_BYTES = 5 * 1024 * 1024;

  private final Set<String> hosts;
  private final RestClient http;

  PartnerLabs(@Value("${cellarbook.lab-hosts}") Set<String> hosts, RestClient.Builder builder) {
    var requests = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .followRedirects(HttpClient.Redirect.NEVER)
        .build());
    requests.setReadTimeout(Duration.ofSeconds(10));
    this.hosts = hosts;
    this.http = builder.requestFactory(requests).build();
  }

  Panel results(Links links) {
    requirePartner(links.resultsUrl());
    return http.get().uri(links.resultsUrl()).retrieve().body(Panel.class);
  }

  byte[] certificate(Links links) {
    requirePartner(links.resultsUrl());
    return http.get().uri(links.certificateUrl()).exchange((request, response) -> {
      byte[] content = response.getBody().readNBytes(MAX_CERTIFICATE_BYTES + 1);
      if (!response.getStatusCode().is2xxSuccessful() || content.length > MAX_CERTIFICATE_BYTES) {
        throw new RestClientException("No usable certificate");
      }
      return content;
    });
  }

  private void requirePartner(URI link) {
    boolean web = "https".equals(link.getScheme()) || "http".equals(link.getScheme());
    if (!web || link.getHost() == null || !hosts.contains(link.getHost())) {
      throw Problems.badRequest("That link is not from a partner laboratory");
    }
  }
}
