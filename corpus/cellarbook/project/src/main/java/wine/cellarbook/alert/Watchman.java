package wine.cellarbook.alert;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.stereotype.Service;
import wine.cellarbook.batch.Batch;
import wine.cellarbook.batch.Batches;
import wine.cellarbook.crew.Member;
import wine.cellarbook.lab.LabBook;
import wine.cellarbook.lab.Panel;

/** Holds each batch's latest panel against the winery's rules. */
@Service
class Watchman {

  /** A rule that was met or, when {@code broken}, one that could not be worked out. */
  record Alert(String batchId, String batch, String rule, boolean broken) {}

  private final SpelExpressionParser parser = new SpelExpressionParser();
  private final AlertRuleMapper rules;
  private final Batches batches;
  private final LabBook book;

  Watchman(AlertRuleMapper rules, Batches batches, LabBook book) {
    this.rules = rules;
    this.batches = batches;
    this.book = book;
  }

  List<Alert> round(Member member) {
    List<AlertRule> watched = rules.ofWinery(member.wineryId);
    List<Alert> alerts = new ArrayList<>();
    for (Batch batch : batches.all(member)) {
      book.latest(batch).ifPresent(panel ->
          watched.forEach(rule -> check(rule, batch, panel).ifPresent(alerts::add)));
    }
    return alerts;
  }

  private Optional<Alert> check(AlertRule rule, Batch batch, Panel panel) {
    try {
      Boolean met = parser.parseExpression(rule.formula()).getValue(panel, Boolean.class);
      return Boolean.TRUE.equals(met)
          ? Optional.of(new Alert(batch.id(), batch.name(), rule.title(), false))
          : Optional.empty();
    } catch (ExpressionException e) {
      return Optional.of(new Alert(batch.id(), batch.name(), rule.title(), true));
    }
  }
}
