#include "report/text/comparison_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <variant>

#include "base/phrases.hpp"
#include "data/targets.hpp"
#include "evaluation/metrics.hpp"
#include "report/text/wording.hpp"

namespace svmtool {
namespace {

std::string difference_text(const ModelComparison& comparison, Task task) {
  if (!comparison.interval) return "They are all one group, so chance cannot be ruled out.";
  const Interval& interval = *comparison.interval;
  const auto amount = [&](double value) {
    return task == Task::Regression ? number_to(value, interval.high - interval.low) : percent(value);
  };
  return fmt::format("The difference is {}{} (95 % interval {} to {}, {}{}).", amount(comparison.difference),
                     task == Task::Regression ? "" : " points", amount(interval.low), amount(interval.high),
                     p_text(comparison.p_value),
                     comparison.groups < comparison.samples ? ", from " + count_of(comparison.groups, "group") : "");
}

/// Of the truth and two answers, keeps the labels that just one of the answers has.
void keep_disputed(std::array<Target, 3>& sets) {
  LabelSet disputed;
  std::ranges::set_symmetric_difference(std::get<LabelSet>(sets[1]), std::get<LabelSet>(sets[2]),
                                        std::back_inserter(disputed));
  for (Target& set : sets)
    std::erase_if(std::get<LabelSet>(set),
                  [&](const std::string& name) { return !std::ranges::binary_search(disputed, name); });
}

Table change_table(const Evaluation& result, std::span<const Sample> samples, const char* noun, const char* title,
                   std::span<const std::size_t> rows) {
  constexpr std::size_t kListed = 10;
  Table table{{"true", "other model", "this model", noun}, result.task == Task::Regression ? "rrrl" : "llll"};
  table.caption = rows.size() > kListed
                      ? fmt::format("{}: {} of {}. The JSON output has them all.", title, kListed, rows.size())
                      : fmt::format("{}:", title);
  for (const ChangedAnswer& change : changed_answers(result, samples, rows.first(std::min(rows.size(), kListed))))
    table.rows.push_back({change.truth, change.before, change.after, samples[change.sample].name()});
  return table;
}

Table comparison_numbers(const ModelComparison& found) {
  const std::optional<Interval>& interval = found.interval;
  return {.header = {"verdict", "samples", "error", "other_error", "difference", "low", "high", "p_value", "fixed",
                     "broken"},
          .rows = {{verdict_word(found), fmt::to_string(found.samples), fmt::to_string(found.error),
                    fmt::to_string(found.other_error), fmt::to_string(found.difference),
                    interval ? fmt::to_string(interval->low) : "", interval ? fmt::to_string(interval->high) : "",
                    fmt::to_string(found.p_value), fmt::to_string(found.fixed.size()),
                    fmt::to_string(found.broken.size())}}};
}

}  // namespace

const char* verdict_word(const ModelComparison& comparison) {
  return !comparison.is_real() ? "undecided" : comparison.difference < 0 ? "better" : "worse";
}

std::string comparison_verdict(const Evaluation& result, const char* noun) {
  const ModelComparison& found = result.comparison.value();
  const std::string samples = fmt::format("{} that neither was trained on", count_of(found.samples, noun));
  const std::string own = fmt::format("{} {}", error_amount(result.task, found.error), error_noun(result.task));
  if (found.difference == 0 && found.fixed.empty() && found.broken.empty())
    return fmt::format("No difference: both models have {}, and make the same mistakes, on the {}.", own, samples);
  return fmt::format("{}, with {} against {} on the {}. {} It fixes {} and breaks {}.{}",
                     found.is_real() ? fmt::format("This model is really {} than the other", verdict_word(found))
                                     : "Too close to call: this model is not shown to differ from the other",
                     own, error_amount(result.task, found.other_error), samples, difference_text(found, result.task),
                     found.fixed.size(), found.broken.size(),
                     result.task == Task::MultiLabel
                         ? " F1 loss is 100 % less the macro F1. Only labels on which the two differ are shown."
                         : "");
}

std::vector<ChangedAnswer> changed_answers(const Evaluation& result, std::span<const Sample> samples,
                                           std::span<const std::size_t> rows) {
  const ModelComparison& comparison = result.comparison.value();
  const auto text = [&](const Target& target) { return answer_text(target, comparison.error); };
  std::vector<ChangedAnswer> changes;
  for (const std::size_t row : rows) {
    const std::size_t i =
        std::ranges::lower_bound(result.outcomes, row, {}, &Outcome::sample) - result.outcomes.begin();
    std::array targets{samples[row].target, comparison.other_answers.at(i),
                       answer_of(result.outcomes.at(i), result.classes)};
    if (result.task == Task::MultiLabel) keep_disputed(targets);
    changes.push_back({row, text(targets[0]), text(targets[1]), text(targets[2])});
  }
  return changes;
}

std::string comparison_text(const Evaluation& result, std::span<const Sample> samples, const char* noun,
                            Format format) {
  if (!result.comparison) return "";
  const ModelComparison& found = *result.comparison;
  if (format == Format::Csv) return render(comparison_numbers(found), format);
  std::string text = render_paragraph(comparison_verdict(result, noun), format) + '\n';
  if (!found.fixed.empty()) text += render(change_table(result, samples, noun, "Fixed", found.fixed), format) + '\n';
  if (!found.broken.empty()) text += render(change_table(result, samples, noun, "Broken", found.broken), format) + '\n';
  return text;
}

}  // namespace svmtool
