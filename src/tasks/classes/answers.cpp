#include "tasks/classes/answers.hpp"

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "tasks/classes/confusion.hpp"
#include "tasks/classes/head.hpp"
#include "tasks/classes/task.hpp"

namespace svmtool {
namespace {

std::optional<double> probability(const Prediction& prediction, std::size_t label) {
  return prediction.probabilities.empty() ? std::nullopt : std::optional(prediction.probabilities[label]);
}

std::string rounded(const std::optional<double>& value, int decimals) {
  return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

class ClassAnswers : public RankedAnswers {
 public:
  ClassAnswers(std::span<const std::string> names, const PredictionWriter::Options& asked,
               const std::optional<Alarm>& alarm = {})
      : RankedAnswers(names, asked), alarm_(alarm) {
    headings = {{"label", std::max<std::size_t>(asked.abstention.active() ? 12 : 8, longest_name()), false},
                {"confidence", 10},
                {"novelty", 7}};
    // A threshold may flag what is improbable, so a confidence alone would read as a contradiction.
    if (alarm_) headings.insert(headings.begin() + 1, {{"score", 7}, {"threshold", 9}});
    csv_columns = {"path", "label", "confidence", "novelty", "reason", "error"};
    order = "The least confident come first.";
    add_ranked_columns();
  }

  [[nodiscard]] bool accepts(const Prediction& prediction) const override {
    return std::holds_alternative<ClassId>(prediction.answer) && !prediction.finding && !prediction.tally;
  }

  [[nodiscard]] std::vector<std::string> table_cells(const Answer& answer) const override {
    const Prediction& found = answer.prediction;
    const std::string label = reason(found).empty() ? printable(classes[found.best()]) : '(' + reason(found) + ')';
    std::vector<std::string> cells{label, rounded(found.confidence(), 3), rounded(found.novelty, 2)};
    if (alarm_)
      cells.insert(cells.begin() + 1, {rounded(found.scores[alarm_->positive], 3), rounded(alarm_->threshold, 3)});
    return with_table_cells(cells, found, found.scores);
  }

  [[nodiscard]] std::vector<std::string> csv_cells(const Answer& answer) const override {
    const Prediction& found = answer.prediction;
    const std::string label = reason(found).empty() ? classes[found.best()] : "";
    return with_csv_cells({label, exact(found.confidence()), exact(found.novelty), reason(found)}, found, found.scores);
  }

  void add_json(const Answer& answer, OrderedJson& line) const override {
    const Prediction& found = answer.prediction;
    line["label"] = reason(found).empty() ? OrderedJson(as_utf8(classes[found.best()])) : OrderedJson();
    line["confidence"] = or_null(found.confidence());
    line["novelty"] = or_null(found.novelty);
    if (alarm_) line.update({{"score", found.scores[alarm_->positive]}, {"threshold", alarm_->threshold}});
    if (!reason(found).empty()) line["reason"] = reason(found);
    add_ranked_json(found, found.scores, line);
  }

  [[nodiscard]] Exhibit exhibit(const Prediction& prediction) const override {
    const std::optional<double> confidence = prediction.confidence();
    return {classes.at(prediction.best()), confidence.value_or(0), "", confidence_text(confidence)};
  }

 private:
  [[nodiscard]] std::string reason(const Prediction& prediction) const {
    return std::string(options.abstention.reason(prediction.confidence(), prediction.novelty));
  }

  std::optional<Alarm> alarm_;
};

}  // namespace

std::unique_ptr<AnswerFormat> class_format(std::span<const std::string> classes,
                                           const PredictionWriter::Options& options) {
  return std::make_unique<ClassAnswers>(classes, options);
}

std::unique_ptr<AnswerFormat> ClassifierHead::answer_format(const PredictionWriter::Options& options) const {
  return std::make_unique<ClassAnswers>(classes, options, alarm);
}

RankedAnswers::RankedAnswers(std::span<const std::string> names, const PredictionWriter::Options& asked)
    : classes(names.begin(), names.end()), options(asked) {
  options.top = std::min(options.top, names.size());
}

std::size_t RankedAnswers::longest_name() const {
  std::size_t longest = 0;
  for (const std::string& name : classes) longest = std::max(longest, character_count(printable(name)));
  return longest;
}

void RankedAnswers::add_ranked_columns() {
  for (std::size_t rank = 1; rank <= options.top; ++rank)
    csv_columns.insert(csv_columns.end(), {fmt::format("top{}_label", rank), fmt::format("top{}_confidence", rank)});
  for (std::size_t c = 0; options.scores && c < classes.size(); ++c) csv_columns.push_back("score_" + classes[c]);
  if (!options.probabilities) return;
  // Probabilities are named by the classes alone, unless a reader could then take one for another column.
  const auto clashes = [&](const std::string& name) { return std::ranges::count(csv_columns, lower_case(name)) > 0; };
  const std::string prefix = std::ranges::any_of(classes, clashes) ? "probability_" : "";
  for (const std::string& name : classes) {
    csv_columns.push_back(prefix + name);
    headings.push_back({printable(name), std::max<std::size_t>(5, character_count(printable(name)))});
  }
}

Indices RankedAnswers::top_classes(std::span<const double> ranks) const {
  if (options.top == 0) return {};
  Indices top = all_indices(classes.size());
  std::ranges::stable_sort(top, std::greater(), [&](std::size_t c) { return ranks[c]; });
  top.resize(options.top);
  return top;
}

std::vector<std::string> RankedAnswers::with_table_cells(std::vector<std::string> cells, const Prediction& prediction,
                                                         std::span<const double> ranks) const {
  for (std::size_t c = 0; options.probabilities && c < classes.size(); ++c)
    cells.push_back(rounded(probability(prediction, c), 3));
  std::vector<std::string> top;
  for (const std::size_t c : top_classes(ranks))
    top.push_back(printable(classes[c]) + ' ' + rounded(probability(prediction, c), 3));
  if (!top.empty()) cells.push_back("top: " + join(top, ", "));
  std::vector<std::string> scores;
  for (std::size_t c = 0; options.scores && c < classes.size(); ++c)
    scores.push_back(printable(classes[c]) + ' ' + rounded(prediction.scores[c], 3));
  if (!scores.empty()) cells.push_back("scores: " + join(scores, ", "));
  return cells;
}

std::vector<std::string> RankedAnswers::with_csv_cells(std::vector<std::string> cells, const Prediction& prediction,
                                                       std::span<const double> ranks) const {
  for (const std::size_t c : top_classes(ranks))
    cells.insert(cells.end(), {classes[c], exact(probability(prediction, c))});
  for (std::size_t c = 0; options.scores && c < classes.size(); ++c) cells.push_back(exact(prediction.scores[c]));
  for (std::size_t c = 0; options.probabilities && c < classes.size(); ++c)
    cells.push_back(exact(probability(prediction, c)));
  return cells;
}

void RankedAnswers::add_ranked_json(const Prediction& prediction, std::span<const double> ranks,
                                    OrderedJson& line) const {
  for (std::size_t c = 0; options.scores && c < classes.size(); ++c)
    line["scores"][as_utf8(classes[c])] = prediction.scores[c];
  for (std::size_t c = 0; options.probabilities && c < classes.size(); ++c)
    line["probabilities"][as_utf8(classes[c])] = or_null(probability(prediction, c));
  for (const std::size_t c : top_classes(ranks))
    line["top"].push_back({{"label", as_utf8(classes[c])}, {"confidence", or_null(probability(prediction, c))}});
}

}  // namespace svmtool
