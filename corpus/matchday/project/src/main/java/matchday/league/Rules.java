package matchday.league;

import java.util.Locale;
import java.util.regex.Pattern;

/** What the league accepts on its registration forms. */
public final class Rules {
  private static final Pattern EMAIL = Pattern.compile("[a-z0-9]+([._+-][a-z0-9]+)*@([a-z0-9-]+\\.)+[a-z]{2,}");

  private Rules() {}

  public static String text(String label, String value, int longest) {
    if (value == null || value.isBlank() || value.length() > longest) {
      throw Refusal.invalid(label + " must have 1 to " + longest + " characters");
    }
    return value.strip();
  }

  public static int number(String label, int value, int lowest, int highest) {
    if (value < lowest || value > highest) {
      throw Refusal.invalid(label + " must be from " + lowest + " to " + highest);
    }
    return value;
  }

  public static String email(String value) {
    String address = text("The address", value, 120).toLowerCase(Locale.ROOT);
    if (!EMAIL.matcher(address).matches()) {
      throw Refusal.invalid("That is not an email address");
    }
    return address;
  }

  public static String password(String value) {
    if (value == null || value.length() < 12 || value.length() > 200) {
      throw Refusal.invalid("The password must have 12 to 200 characters");
    }
    return value;
  }
}
