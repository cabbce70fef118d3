#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "base/phrases.hpp"
#include "report/text/class_tables.hpp"
#include "report/text/comparison_text.hpp"
#include "report/text/detection_text.hpp"
#include "report/text/table.hpp"
#include "report/text/target_text.hpp"
#include "report/text/text.hpp"
#include "report/text/wording.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"

namespace svmtool {
namespace {

std::string rule_flags(const Abstention& rule) {
  std::vector<std::string> flags;
  if (rule.min_confidence) flags.push_back(fmt::format("--min-confidence {}", *rule.min_confidence));
  if (rule.max_novelty) flags.push_back(fmt::format("--max-novelty {}", *rule.max_novelty));
  return join(flags, " ");
}

std::string intervals_text(const ErrorIntervals& intervals) {
  const Interval error = intervals.error.value();
  const Interval balanced = complement(intervals.balanced_error).value();
  return fmt::format("Their 95 % intervals are {} to {} % and {} to {} %.", percent(error.low), percent(error.high),
                     percent(balanced.low), percent(balanced.high));
}

Table main_table(const Features& data, const Evaluation& result, bool for_people) {
  if (result.task == Task::Classes) return per_class_table(result.confusion, result.classes, for_people);
  if (result.task == Task::MultiLabel) return label_table(result.outcomes, result.classes, for_people);
  return for_people ? residual_table(result.outcomes, data) : regression_numbers(result);
}

}  // namespace

std::string eval_summary(const Features& data, const Evaluation& result) {
  const char* noun = data.noun();
  std::size_t unknown = 0;
  for (const auto& entry : result.unknown_classes) unknown += result.task == Task::Classes ? entry.second : 0;
  const std::size_t known = result.outcomes.size() - unknown;

  std::vector<std::string> sentences;
  if (result.task != Task::Classes) {
    sentences.push_back(target_summary(data, result));
  } else if (known > 0) {
    sentences.push_back(fmt::format("Error {} % and balanced accuracy {} % on {}.",
                                    percent(error_of(result.confusion), 2),
                                    percent(balanced_accuracy(result.confusion), 2), count_of(known, noun)));
    if (result.intervals.error) sentences.push_back(intervals_text(result.intervals));
  }
  constexpr std::size_t kEnoughForCalibration = 300;  // With fewer, the figure is mostly noise.
  if (known >= kEnoughForCalibration && !result.by_confidence.empty()) {
    sentences.push_back(fmt::format("Confidence differs from accuracy by {} points on average.",
                                    percent(expected_calibration_error(reliability(result.outcomes)))));
  }
  if (unknown > 0)
    sentences.push_back(fmt::format("{} of unknown classes should be rejected.", count_of(unknown, noun)));
  if (result.seen_in_training > 0) {
    const bool left_out = result.outcomes.size() < data.samples.size();
    sentences.push_back(
        fmt::format("Seen in training, and {}: {}.", left_out ? "left out" : "included", result.seen_in_training));
  }
  if (!data.skipped.empty()) sentences.push_back(fmt::format("Unreadable, and skipped: {}.", data.skipped.size()));
  if (const std::optional<Coverage>& chosen = result.abstention) {
    sentences.push_back(fmt::format("With {}, coverage is {} % and the error of the answers is {} %.",
                                    rule_flags(chosen->rule), percent(chosen->coverage), percent(chosen->error)));
    if (chosen->unknown_rejected)
      sentences.push_back(fmt::format("It rejects {} % of the unknown.", percent(*chosen->unknown_rejected)));
  }
  return join(sentences, " ");
}

Table threshold_table(const Evaluation& evaluation) {
  Table table{{"threshold", "coverage %", "error %"},
              "lrr",
              {},
              "Abstaining: coverage is the share that still gets a label, and error is the share of those labels that "
              "is wrong."};
  if (!evaluation.unknown_classes.empty()) {
    table.header.emplace_back("unknown rejected %");
    table.alignment += 'r';
  }
  for (const std::vector<Coverage>* rules : {&evaluation.by_confidence, &evaluation.by_novelty}) {
    for (const Coverage& row : *rules) {
      table.rows.push_back({rule_flags(row.rule), percent(row.coverage), percent(row.error)});
      if (row.unknown_rejected) table.rows.back().push_back(percent(*row.unknown_rejected));
    }
  }
  return table;
}

std::string eval_text(const Features& data, const Evaluation& result, Format format) {
  std::string text = comparison_text(result, data.samples, data.noun(), format);
  Table table = main_table(data, result, /*for_people=*/format != Format::Csv);
  if (format == Format::Csv) return result.comparison ? text : render(table, format);
  if (format == Format::Table) {
    text += render_paragraph(eval_summary(data, result), format) + '\n';
  } else {
    table.caption = eval_summary(data, result) + (table.caption.empty() ? "" : ' ' + table.caption);
  }
  if (result.task != Task::Classes) return text + render(table, format);
  return text + render(table, format) + '\n' +
         render(confusion_table(result.confusion, result.classes, "Confusion matrix"), format) + '\n' +
         render(threshold_table(result), format) + detection_text(result.detection, result.classes, format);
}

}  // namespace svmtool
