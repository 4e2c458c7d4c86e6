package wine.cellarbook.label;

import java.util.regex.Pattern;

/** Lays out tasting notes, keeping line breaks and turning web addresses into links. */
final class TastingNotes {

  private static final Pattern ADDRESS = Pattern.compile("https?://\\S+");

  private TastingNotes() {}

  static String format(String notes) {
    String text = notes.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    String linked = ADDRESS.matcher(text).replaceAll("<a rel=\"nofollow\" href=\"$0\">$0</a>");
    return linked.replace("\n", "<br>");
  }
}
