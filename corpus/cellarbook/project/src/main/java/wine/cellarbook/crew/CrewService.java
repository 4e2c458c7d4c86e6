package wine.cellarbook.crew;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.validation.constraints.*;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import wine.cellarbook.Problems;

@Service
class CrewService {

  record Recruit(
      @NotBlank @Email String email, @NotNull @Size(min = 12) String password, @NotBlank String displayName) {}

  private final CrewMapper crew;
  private final Credentials credentials;
  private final ObjectMapper json;

  CrewService(CrewMapper crew, Credentials credentials, ObjectMapper json) {
    this.crew = crew;
    this.credentials = credentials;
    this.json = json;
  }

  @Transactional
  Member openWinery(String name, Recruit owner) {
    String wineryId = UUID.randomUUID().toString();
    crew.insertWinery(wineryId, name);
    return enrol(wineryId, owner, Member.Role.OWNER);
  }

  Member enrol(String wineryId, Recruit recruit, Member.Role role) {
    var member = new Member();
    member.id = UUID.randomUUID().toString();
    member.wineryId = wineryId;
    member.email = recruit.email();
    member.passwordHash = credentials.hash(recruit.password());
    member.displayName = recruit.displayName();
    member.role = role;
    crew.insert(member);
    return member;
  }

  List<Member> colleaguesOf(Member member) {
    return crew.ofWinery(member.wineryId);
  }

  Member assignRole(Member owner, String memberId, Member.Role role) {
    if (owner.id.equals(memberId)) {
      throw Problems.badRequest("Ask another owner to change your role");
    }
    Member colleague = crew.byId(memberId, owner.wineryId).orElseThrow(() -> Problems.missing("member"));
    colleague.role = role;
    crew.update(colleague);
    return colleague;
  }

  /** Applies a merge patch: properties that it leaves out keep their values. */
  Member editProfile(Member member, ObjectNode patch) {
    try {
      json.readerForUpdating(member).readValue(patch);
    } catch (IOException e) {
      throw Problems.badRequest("The profile has a value of the wrong type");
    }
    crew.update(member);
    return member;
  }
}
