package wine.cellarbook.crew;

import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/api")
class CrewApi {

  record Signup(@NotBlank String winery, @NotNull @Valid CrewService.Recruit owner) {}

  record Login(@NotBlank String email, @NotBlank String password) {}

  record RoleChange(@NotNull Member.Role role) {}

  private final CrewService crew;
  private final Credentials credentials;

  CrewApi(CrewService crew, Credentials credentials) {
    this.crew = crew;
    this.credentials = credentials;
  }

  @PostMapping("/signup")
  Member signUp(@Valid @RequestBody Signup signup) {
    return crew.openWinery(signup.winery(), signup.owner());
  }

  @PostMapping("/tokens")
  Map<String, String> logIn(@Valid @RequestBody Login login) {
    return credentials.issueToken(login.email(), login.password())
        .map(token -> Map.of("token", token))
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.UNAUTHORIZED, "Wrong email or password"));
  }

  @GetMapping("/me")
  Member profile(@RequestAttribute Member caller) {
    return caller;
  }

  @PatchMapping("/me")
  Member editProfile(@RequestAttribute Member caller, @RequestBody ObjectNode patch) {
    return crew.editProfile(caller, patch);
  }

  @GetMapping("/crew")
  List<Member> list(@RequestAttribute Member caller) {
    return crew.colleaguesOf(caller);
  }

  @PostMapping("/crew")
  Member hire(@RequestAttribute Member caller, @Valid @RequestBody CrewService.Recruit recruit) {
    caller.requireOwner();
    return crew.enrol(caller.wineryId, recruit, Member.Role.HAND);
  }

  @PutMapping("/crew/{id}/role")
  Member assignRole(@RequestAttribute Member caller, @PathVariable String id, @Valid @RequestBody RoleChange change) {
    caller.requireOwner();
    return crew.assignRole(caller, id, change.role());
  }
}
