package wine.cellarbook.crew;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Someone who works at a winery. */
public class Member {

  public enum Role {
    OWNER,
    HAND
  }

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public String id;

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public String email;

  @JsonIgnore public String wineryId;
  @JsonIgnore public String passwordHash;

  public String displayName;
  public String phone;
  public Role role;

  public void requireOwner() {
    if (role != Role.OWNER) {
      throw new ResponseStatusException(HttpStatus.FORBIDDEN, "Only an owner can do that");
    }
  }
}
