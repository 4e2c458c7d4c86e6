package wine.cellarbook.label;

import java.net.URI;
import java.time.Duration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseCookie;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.*;
import wine.cellarbook.Problems;

/** What a drinker sees after scanning a bottle. */
@Controller
class BottlePages {

  private static final String AGE_COOKIE = "of_age";

  private final LabelMapper labels;

  BottlePages(LabelMapper labels) {
    this.labels = labels;
  }

  @GetMapping("/wines/{code}")
  String wine(
      @PathVariable String code, @CookieValue(name = AGE_COOKIE, required = false) String ofAge, Model model) {
    LabelMapper.Wine wine = labels.wine(code).orElseThrow(() -> Problems.missing("wine"));
    if (ofAge == null) {
      model.addAttribute("next", "/wines/" + code);
      return "age";
    }
    model.addAttribute("wine", wine);
    model.addAttribute("notes", TastingNotes.format(wine.notes()));
    return "wine";
  }

  @GetMapping("/age/confirm")
  ResponseEntity<Void> confirmAge(@RequestParam(defaultValue = "/") URI next) {
    var cookie = ResponseCookie.from(AGE_COOKIE, "yes")
        .path("/wines")
        .maxAge(Duration.ofDays(30))
        .httpOnly(true)
        .secure(true)
        .sameSite("Lax")
        .build();
    URI destination = next.isAbsolute() ? URI.create("/") : next;
    return ResponseEntity.status(HttpStatus.SEE_OTHER)
        .header(HttpHeaders.SET_COOKIE, cookie.toString())
        .location(destination)
        .build();
  }
}
