package wine.cellarbook.crew;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.keygen.BytesKeyGenerator;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.stereotype.Component;
import wine.cellarbook.Problems;

/** Passwords and bearer tokens. The database holds only hashes of either. */
@Component
class Credentials {

  private final BCryptPasswordEncoder passwords = new BCryptPasswordEncoder();
  private final BytesKeyGenerator random = KeyGenerators.secureRandom(32);
  private final CrewMapper crew;

  Credentials(CrewMapper crew) {
    this.crew = crew;
  }

  String hash(String password) {
    if (password.getBytes(StandardCharsets.UTF_8).length > 72) {
      throw Problems.badRequest("A password is at most 72 bytes long");
    }
    return passwords.encode(password);
  }

  Optional<String> issueToken(String email, String password) {
    return crew.byEmail(email)
        .filter(member -> passwords.matches(password, member.passwordHash))
        .map(member -> {
          String token = HexFormat.of().formatHex(random.generateKey());
          crew.insertToken(digest(token), member.id);
          return token;
        });
  }

  Optional<Member> holderOf(String token) {
    return crew.byToken(digest(token));
  }

  private static String digest(String token) {
    try {
      byte[] bytes = token.getBytes(StandardCharsets.UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
