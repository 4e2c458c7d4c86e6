package wine.cellarbook.alert;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.UUID;
import org.springframework.web.bind.annotation.*;
import wine.cellarbook.Problems;
import wine.cellarbook.crew.Member;

@RestController
@RequestMapping("/api")
class AlertApi {

  record NewRule(@NotBlank String title, @NotBlank @Size(max = 160) String formula) {}

  private final AlertRuleMapper rules;
  private final Watchman watchman;

  AlertApi(AlertRuleMapper rules, Watchman watchman) {
    this.rules = rules;
    this.watchman = watchman;
  }

  @GetMapping("/alerts")
  List<Watchman.Alert> alerts(@RequestAttribute Member caller) {
    return watchman.round(caller);
  }

  @GetMapping("/alert-rules")
  List<AlertRule> list(@RequestAttribute Member caller) {
    return rules.ofWinery(caller.wineryId);
  }

  @PostMapping("/alert-rules")
  AlertRule add(@RequestAttribute Member caller, @Valid @RequestBody NewRule body) {
    var rule = new AlertRule(UUID.randomUUID().toString(), body.title(), body.formula());
    rules.insert(rule, caller.wineryId);
    return rule;
  }

  @DeleteMapping("/alert-rules/{id}")
  void remove(@RequestAttribute Member caller, @PathVariable String id) {
    if (!rules.delete(id, caller.wineryId)) {
      throw Problems.missing("rule");
    }
  }
}
