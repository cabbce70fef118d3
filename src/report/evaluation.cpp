#include <iterator>

#include "data/targets.hpp"
#include "learning/intervals.hpp"
#include "report/parts.hpp"
#include "svmtool/report.hpp"

// The report of a stored model's test, alone or against another model.
namespace svmtool {
namespace {

/// "better", "worse" or "undecided".
const char* verdict_word(const ModelComparison& comparison) {
  return !comparison.is_real() ? "undecided" : comparison.difference < 0 ? "better" : "worse";
}

std::string difference_text(const ModelComparison& comparison, const ErrorUnit& unit) {
  if (!comparison.interval) return "They are all one group, so chance cannot be ruled out.";
  const Interval& interval = *comparison.interval;
  const auto amount = [&](double value) {
    return unit.is_share ? percent(value) : number_to(value, interval.high - interval.low);
  };
  return fmt::format("The difference is {}{} (95 % interval {} to {}, {}{}).", amount(comparison.difference),
                     unit.is_share ? " points" : "", amount(interval.low), amount(interval.high),
                     p_text(comparison.p_value),
                     comparison.groups < comparison.samples ? ", from " + count_of(comparison.groups, "group") : "");
}

bool answers_are_sets(const ModelTest& test) { return std::holds_alternative<LabelSet>(test.other_answers.front()); }

/// Whether the model is really better than the other, and by how much.
std::string comparison_verdict(const ModelTest& test, const ModelComparison& found, const char* noun) {
  const ErrorUnit& unit = test.task->unit;
  const std::string samples = fmt::format("{} that neither was trained on", count_of(found.samples, noun));
  const std::string own = fmt::format("{} {}", unit.amount(found.error), unit.noun);
  if (found.difference == 0 && found.fixed.empty() && found.broken.empty())
    return fmt::format("No difference: both models have {}, and make the same mistakes, on the {}.", own, samples);
  return fmt::format("{}, with {} against {} on the {}. {} It fixes {} and breaks {}.{}{}",
                     found.is_real() ? fmt::format("This model is really {} than the other", verdict_word(found))
                                     : "Too close to call: this model is not shown to differ from the other",
                     own, unit.amount(found.other_error), samples, difference_text(found, unit), found.fixed.size(),
                     found.broken.size(), unit.explanation(),
                     answers_are_sets(test) ? " Only labels on which the two differ are shown." : "");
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

/// Adds the first few of `rows`, which are the samples that were fixed, or broken.
void describe_changes(const Features& data, const ModelTest& test, const char* title, std::span<const std::size_t> rows,
                      Document& document) {
  constexpr std::size_t kListed = 10;
  constexpr std::size_t kShown = 48;
  if (rows.empty()) return;
  Table table{{"true", "other model", "this model", data.noun()}, test.task->unit.is_share ? "llll" : "rrrl"};
  table.caption = rows.size() > kListed
                      ? fmt::format("{}: {} of {}. The JSON output has them all.", title, kListed, rows.size())
                      : fmt::format("{}:", title);
  Gallery gallery{.unlisted = rows.size() - std::min(rows.size(), kShown)};
  const auto text = [&](const Target& target) { return answer_text(target, test.comparison->error); };
  for (const std::size_t row : rows.first(rows.size() - gallery.unlisted)) {
    const std::size_t i = std::ranges::lower_bound(test.outcomes, row, {}, &Outcome::sample) - test.outcomes.begin();
    std::array targets{data.samples[row].target, test.other_answers.at(i),
                       answer_of(test.outcomes.at(i), test.classes)};
    if (answers_are_sets(test)) keep_disputed(targets);
    if (table.rows.size() < kListed)
      table.rows.push_back({text(targets[0]), text(targets[1]), text(targets[2]), data.samples[row].name()});
    gallery.tiles.push_back({row, text(targets[1]) + " → " + text(targets[2]), "true: " + text(targets[0])});
  }
  document.section(title, "The other model's answer → this model's.", Section::Mistakes);
  document.add_to_text(table);
  document.illustrate([&] { return Galleries{{gallery}, kShown}; });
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

OrderedJson comparison_json(const Features& data, const ModelTest& test, const ModelComparison& found) {
  const auto names = [&](const Indices& rows) {
    OrderedJson list = OrderedJson::array();
    for (const std::size_t row : rows) list.push_back(as_utf8(data.samples[row].name()));
    return list;
  };
  return {{"verdict", verdict_word(found)},
          {"text", comparison_verdict(test, found, data.noun())},
          {"samples", found.samples},
          {"groups", found.groups},
          {"left_out", found.left_out},
          {"error", found.error},
          {"other_error", found.other_error},
          {"difference", found.difference},
          {"interval", interval_json(found.interval)},
          {"p_value", found.p_value},
          {"fixed", names(found.fixed)},
          {"broken", names(found.broken)}};
}

Document test_document(const Features& data, const Evaluation& evaluation, Format format) {
  const ModelTest& test = *evaluation.test;
  Document document{format, "Evaluation", model_line(test.model), &data};
  if (const std::optional<ModelComparison>& found = test.comparison) {
    document.add(Paragraph{comparison_verdict(test, *found, data.noun()), Paragraph::Headline, /*stands_alone=*/true});
    describe_changes(data, test, "Fixed", found->fixed, document);
    describe_changes(data, test, "Broken", found->broken, document);
    document.section("This model alone", "", Section::Mistakes);
  }
  if (const std::string outlook = test.task->outlook(data, test, evaluation.error, evaluation.interval);
      !outlook.empty())
    document.illustrate([&] { return Paragraph{outlook, Paragraph::Headline}; });
  std::string summary = test.task->summary(data, test);
  if (test.seen > 0) {
    const bool left_out = test.outcomes.size() < data.samples.size();
    summary += fmt::format(" Seen in training, and {}: {}.", left_out ? "left out" : "included", test.seen);
  }
  if (!data.skipped.empty()) summary += fmt::format(" Unreadable, and skipped: {}.", data.skipped.size());
  document.add(Paragraph{summary, Paragraph::Headline});
  test.task->describe_test(data, test, document);
  if (test.comparison) document.numbers = comparison_numbers(*test.comparison);
  return document;
}

std::string test_json(const Features& data, const Evaluation& result) {
  const ModelTest& test = *result.test;
  OrderedJson object{{"classes", names_json(test.classes)},
                     {"samples", test.outcomes.size()},
                     {"skipped", skipped_json(data.skipped)},
                     {"seen_in_training", test.seen}};
  test.task->add_test_json(data, test, object);
  object["error_interval"] = interval_json(result.interval);
  if (test.comparison) object["comparison"] = comparison_json(data, test, *test.comparison);
  OrderedJson& predictions = object["predictions"] = OrderedJson::array();
  for (const Outcome& outcome : test.outcomes) {
    predictions.push_back(outcome_json(outcome, data, test));
    test.task->add_outcome_json(outcome, predictions.back());
  }
  return json_text(object, 1);
}

}  // namespace

std::string report(const Features& data, const Evaluation& evaluation, Format format) {
  require_format(format, kAllButSvg, "evaluation");
  require_own_data(evaluation.test && evaluation.test->units.size() == data.samples.size());
  return format == Format::Json ? test_json(data, evaluation) : render(test_document(data, evaluation, format));
}

std::string report(const Inspection& inspection, Format format) {
  return report(inspection.images, inspection.evaluation, format);
}

}  // namespace svmtool
