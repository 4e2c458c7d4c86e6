package matchday.league;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Password hashes and bearer tokens. */
public final class Passwords {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final HexFormat HEX = HexFormat.of();
  private static final int ROUNDS = 210_000;

  private Passwords() {}

  public static String hash(String password) {
    byte[] salt = random(16);
    return HEX.formatHex(salt) + ":" + HEX.formatHex(derive(password, salt));
  }

  public static boolean verify(String password, String stored) {
    String[] parts = stored.split(":");
    return MessageDigest.isEqual(HEX.parseHex(parts[1]), derive(password, HEX.parseHex(parts[0])));
  }

  public static String newToken() {
    return HEX.formatHex(random(32));
  }

  public static String fingerprint(String token) {
    try {
      return HEX.formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(StandardCharsets.UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] derive(String password, byte[] salt) {
    try {
      var spec = new PBEKeySpec(password.toCharArray(), salt, ROUNDS, 512);
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512").generateSecret(spec).getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
