#include "tasks/classes/abstention.hpp"

#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "document/wording.hpp"

namespace svmtool {
namespace {

/// Novelty has no fixed range, so its thresholds are those that keep given shares of the known samples.
std::vector<double> novelty_thresholds(std::span<const Outcome> outcomes) {
  std::vector<double> values;
  const bool any_known =
      std::ranges::any_of(outcomes, [](const Outcome& one) { return one.of_class().label.has_value(); });
  for (const Outcome& each : outcomes) {
    const ClassOutcome& outcome = each.of_class();
    if (outcome.novelty && (outcome.label || !any_known)) values.push_back(*outcome.novelty);
  }
  std::ranges::sort(values);
  std::vector<double> thresholds;
  for (const std::size_t percent : {100, 99, 95, 90, 80, 50}) {
    if (values.empty()) break;
    const double threshold = std::ceil(100 * values[(values.size() * percent + 99) / 100 - 1]) / 100;
    if (thresholds.empty() || threshold < thresholds.back()) thresholds.push_back(threshold);
  }
  return thresholds;
}

}  // namespace

Coverage apply_rule(const Abstention& rule, std::span<const Outcome> outcomes) {
  std::size_t known = 0;
  std::size_t known_answered = 0;
  std::size_t answered = 0;
  std::size_t wrong = 0;
  for (const Outcome& each : outcomes) {
    const ClassOutcome& outcome = each.of_class();
    known += outcome.label ? 1 : 0;
    if (!rule.reason(outcome.confidence, outcome.novelty).empty()) continue;
    ++answered;
    known_answered += outcome.label ? 1 : 0;
    wrong += outcome.right() ? 0 : 1;
  }
  Coverage result{rule, share(known_answered, known), share(wrong, answered)};
  const std::size_t unknown = outcomes.size() - known;
  if (unknown > 0) result.unknown_rejected = share(unknown - (answered - known_answered), unknown);
  return result;
}

std::vector<Coverage> candidate_rules(const ModelTest& test) {
  std::vector<Coverage> rules;
  for (const double threshold : {0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}) {
    if (test.model.gives_confidence()) rules.push_back(apply_rule({.min_confidence = threshold}, test.outcomes));
  }
  for (const double threshold : novelty_thresholds(test.outcomes))
    rules.push_back(apply_rule({.max_novelty = threshold}, test.outcomes));
  return rules;
}

std::string rule_flags(const Abstention& rule) {
  std::vector<std::string> flags;
  if (rule.min_confidence) flags.push_back(fmt::format("--min-confidence {}", *rule.min_confidence));
  if (rule.max_novelty) flags.push_back(fmt::format("--max-novelty {}", *rule.max_novelty));
  return join(flags, " ");
}

Table coverage_table(std::span<const Coverage> rules) {
  Table table{{"threshold", "coverage %", "error %"},
              "lrr",
              {},
              "Abstaining: coverage is the share that still gets a label, and error is the share of those labels that "
              "is wrong."};
  if (!rules.empty() && rules.front().unknown_rejected) {
    table.header.emplace_back("unknown rejected %");
    table.alignment += 'r';
  }
  const auto halves_error = [&](const Coverage& row) {
    return row.rule.min_confidence && row.coverage >= 0.5 && row.error < rules.front().error / 2;
  };
  if (const auto first = std::ranges::find_if(rules, halves_error); first != rules.end())
    table.caption += fmt::format(" To halve the error, predict with {}.", rule_flags(first->rule));
  for (const Coverage& row : rules) {
    table.rows.push_back({rule_flags(row.rule), percent(row.coverage), percent(row.error)});
    if (row.unknown_rejected) table.rows.back().push_back(percent(*row.unknown_rejected));
  }
  return table;
}

OrderedJson coverage_json(const Coverage& row) {
  return {{"min_confidence", or_null(row.rule.min_confidence)},
          {"max_novelty", or_null(row.rule.max_novelty)},
          {"coverage", row.coverage},
          {"error", row.error},
          {"unknown_rejected", or_null(row.unknown_rejected)}};
}

}  // namespace svmtool
