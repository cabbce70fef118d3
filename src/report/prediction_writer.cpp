#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/targets.hpp"
#include "evaluation/metrics.hpp"
#include "io/csv.hpp"
#include "report/estimate_lines.hpp"
#include "report/finding_lines.hpp"
#include "report/json/values.hpp"
#include "report/text/wording.hpp"
#include "svmtool/error.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/model.hpp"
#include "svmtool/names.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"

namespace svmtool {
namespace {

std::optional<double> probability(const Prediction& prediction, std::size_t label) {
  return prediction.probabilities.empty() ? std::nullopt : std::optional(prediction.probabilities[label]);
}

std::string exact(const std::optional<double>& value) { return value ? fmt::format("{}", *value) : ""; }
std::string rounded(const std::optional<double>& value, int decimals) {
  return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

}  // namespace

PredictionWriter::PredictionWriter(std::span<const std::string> classes, const Options& options)
    : classes_(classes.begin(), classes.end()), options_(options), label_width_(options.abstention.active() ? 12 : 8) {
  options_.top = std::min(options_.top, classes.size());
  for (const std::string& name : classes) label_width_ = std::max(label_width_, character_count(printable(name)));
}

PredictionWriter::PredictionWriter(const Model& model, const Options& options)
    : PredictionWriter(model.classes(), options) {
  findings_ = model.finds_defects();
  task_ = model.task();
  if (task_ != Task::MultiLabel) return;
  options_.probabilities = options_.probabilities || options_.format != Format::Table;
  label_width_ = std::min<std::size_t>(3, classes_.size()) * (label_width_ + 2) - 2;  // More than three run over.
}

std::string PredictionWriter::header() const {
  if (findings_) return finding_header(options_.format);
  if (task_ == Task::Regression) return estimate_header(options_.format);
  if (options_.format == Format::Json) return "";
  return options_.format == Format::Csv
             ? csv_line(csv_columns())
             : table_columns(task_ == Task::MultiLabel ? "labels" : "label", "confidence", "novelty") +
                   table_probabilities(nullptr) + "path\n";
}

std::string PredictionWriter::line(const Answer& answer) const {
  if (findings_) return finding_line(answer, options_.format);
  if (task_ == Task::Regression) return estimate_line(answer, options_.format);
  const Prediction& prediction = answer.prediction;
  if (prediction.finding || prediction.estimate ||
      (!prediction.failure && prediction.labels.has_value() != (task_ == Task::MultiLabel)))
    throw UsageError("these answers need a writer that is made from the model that gave them");
  if (options_.format == Format::Json) return json_line(answer);
  return options_.format == Format::Csv ? csv_row(answer) : table_line(answer);
}

std::string PredictionWriter::table_columns(std::string_view label, std::string_view confidence,
                                            std::string_view novelty) const {
  const std::string padding(label_width_ - std::min(label_width_, character_count(label)), ' ');
  if (task_ == Task::MultiLabel) return fmt::format("{}{}  ", label, padding);
  return fmt::format("{}{}  {:>10}  {:>7}  ", label, padding, confidence, novelty);
}

/// Null stands for the header.
std::string PredictionWriter::table_probabilities(const Prediction* prediction) const {
  std::string cells;
  for (std::size_t c = 0; options_.probabilities && c < classes_.size(); ++c) {
    const std::string name = printable(classes_[c]);
    const std::string cell = prediction == nullptr ? name : rounded(probability(*prediction, c), 3);
    cells += std::string(std::max<std::size_t>(5, character_count(name)) - character_count(cell), ' ') + cell + "  ";
  }
  return cells;
}

std::string PredictionWriter::table_line(const Answer& answer) const {
  const Prediction& prediction = answer.prediction;
  if (prediction.failure) {
    return table_columns("(error)", "-", "-") + table_probabilities(&prediction) +
           printable(answer.sample.name() + ": " + prediction.failure->what()) + '\n';
  }
  const std::string label = reason(prediction).empty() ? printable(answer_text(answer_of(prediction, classes_), 0))
                                                       : fmt::format("({})", reason(prediction));
  std::string text = table_columns(label, rounded(prediction.confidence(), 3), rounded(prediction.novelty, 2)) +
                     table_probabilities(&prediction) + printable(answer.sample.name());
  std::vector<std::string> top;
  for (const std::size_t c : top_classes(prediction))
    top.push_back(printable(classes_[c]) + ' ' + rounded(probability(prediction, c), 3));
  if (!top.empty()) text += "  top: " + join(top, ", ");
  if (options_.scores) {
    for (std::size_t c = 0; c < classes_.size(); ++c) {
      text += fmt::format("{}{} {:.3f}", c == 0 ? "  scores: " : ", ", printable(classes_[c]), prediction.scores[c]);
    }
  }
  return text + '\n';
}

std::vector<std::string> PredictionWriter::csv_columns() const {
  std::vector<std::string> columns{"path", "label", "confidence", "novelty", "reason", "error"};
  if (task_ == Task::MultiLabel) columns = {"path", "labels", "error"};
  for (std::size_t rank = 1; rank <= options_.top; ++rank) {
    columns.push_back(fmt::format("top{}_label", rank));
    columns.push_back(fmt::format("top{}_confidence", rank));
  }
  for (std::size_t c = 0; options_.scores && c < classes_.size(); ++c) columns.push_back("score_" + classes_[c]);
  // These are named by the classes alone, unless a reader could then take one for another column.
  const auto clashes = [&](const std::string& name) { return std::ranges::count(columns, lower_case(name)) > 0; };
  const std::string prefix = options_.probabilities && std::ranges::any_of(classes_, clashes) ? "probability_" : "";
  for (std::size_t c = 0; options_.probabilities && c < classes_.size(); ++c) columns.push_back(prefix + classes_[c]);
  return columns;
}

std::string PredictionWriter::csv_row(const Answer& answer) const {
  const Prediction& prediction = answer.prediction;
  const bool labelled = !prediction.failure && reason(prediction).empty();
  std::vector<std::string> cells{answer.sample.name(),
                                 labelled ? target_text(answer_of(prediction, classes_)) : "",
                                 exact(prediction.confidence()),
                                 exact(prediction.novelty),
                                 std::string(reason(prediction)),
                                 prediction.failure ? prediction.failure->what() : ""};
  if (task_ == Task::MultiLabel) cells.erase(cells.begin() + 2, cells.end() - 1);
  if (prediction.failure) {
    cells.resize(csv_columns().size());
    return csv_line(cells);
  }
  for (const std::size_t c : top_classes(prediction)) {
    cells.push_back(classes_[c]);
    cells.push_back(exact(probability(prediction, c)));
  }
  for (std::size_t c = 0; options_.scores && c < classes_.size(); ++c) cells.push_back(exact(prediction.scores[c]));
  for (std::size_t c = 0; options_.probabilities && c < classes_.size(); ++c)
    cells.push_back(exact(probability(prediction, c)));
  return csv_line(cells);
}

std::string PredictionWriter::json_line(const Answer& answer) const {
  const Prediction& prediction = answer.prediction;
  OrderedJson line = location_json(answer.sample);
  if (prediction.failure) {
    line["error"] = as_utf8(prediction.failure->what());
    return json_text(line);
  }
  if (prediction.labels) {
    line["labels"] = names_json(label_names(classes_, *prediction.labels));
  } else {
    line["label"] = reason(prediction).empty() ? OrderedJson(as_utf8(classes_[prediction.best])) : OrderedJson();
    line["confidence"] = or_null(prediction.confidence());
    line["novelty"] = or_null(prediction.novelty);
  }
  if (!reason(prediction).empty()) line["reason"] = reason(prediction);
  for (std::size_t c = 0; options_.scores && c < classes_.size(); ++c)
    line["scores"][as_utf8(classes_[c])] = prediction.scores[c];
  for (std::size_t c = 0; options_.probabilities && c < classes_.size(); ++c)
    line["probabilities"][as_utf8(classes_[c])] = or_null(probability(prediction, c));
  for (const std::size_t c : top_classes(prediction)) {
    line["top"].push_back({{"label", as_utf8(classes_[c])}, {"confidence", or_null(probability(prediction, c))}});
  }
  return json_text(line);
}

Indices PredictionWriter::top_classes(const Prediction& prediction) const {
  if (options_.top == 0) return {};
  Indices order = all_indices(classes_.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t c) {
    return prediction.labels ? prediction.probabilities[c] : prediction.scores[c];
  });
  order.resize(options_.top);
  return order;
}

std::string_view PredictionWriter::reason(const Prediction& prediction) const {
  if (prediction.labels) return {};
  return options_.abstention.reason(prediction.confidence(), prediction.novelty);
}

}  // namespace svmtool
