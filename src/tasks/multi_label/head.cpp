#include "base/limits.hpp"
#include "data/targets.hpp"
#include "tasks/classes/answers.hpp"
#include "tasks/classes/confusion.hpp"
#include "tasks/multi_label/task.hpp"

// A multi-label model's answers, and how they are stored and shown.
namespace svmtool {
namespace {

class LabelsFormat : public RankedAnswers {
 public:
  LabelsFormat(std::span<const std::string> labels, const PredictionWriter::Options& asked)
      : RankedAnswers(labels, asked) {
    options.probabilities = asked.probabilities || asked.format != Format::Table;
    // More than three labels run over.
    const std::size_t width =
        std::min<std::size_t>(3, labels.size()) * (std::max<std::size_t>(8, longest_name()) + 2) - 2;
    headings = {{"labels", width, false}};
    csv_columns = {"path", "labels", "error"};
    order = "Each is counted and shown once, under its likeliest label. The least confident come first.";
    add_ranked_columns();
  }

  [[nodiscard]] bool accepts(const Prediction& prediction) const override {
    return std::holds_alternative<std::vector<ClassId>>(prediction.answer);
  }
  [[nodiscard]] std::vector<std::string> table_cells(const Answer& answer) const override {
    const Prediction& found = answer.prediction;
    return with_table_cells({printable(answer_text(names_in(found), 0))}, found, found.probabilities);
  }
  [[nodiscard]] std::vector<std::string> csv_cells(const Answer& answer) const override {
    return with_csv_cells({target_text(names_in(answer.prediction))}, answer.prediction,
                          answer.prediction.probabilities);
  }
  void add_json(const Answer& answer, OrderedJson& line) const override {
    line["labels"] = names_json(names_in(answer.prediction));
    add_ranked_json(answer.prediction, answer.prediction.probabilities, line);
  }

  [[nodiscard]] Exhibit exhibit(const Prediction& prediction) const override {
    double certainty = 1;  // The chance that the most doubtful decision is right.
    for (const double probability : prediction.probabilities)
      certainty = std::min(certainty, std::max(probability, 1 - probability));
    const auto& labels = std::get<std::vector<ClassId>>(prediction.answer);
    const auto probability_of = [&](ClassId label) { return prediction.probabilities[label]; };
    return {labels.empty() ? "(none)" : classes.at(std::ranges::max(labels, {}, probability_of)), certainty,
            answer_text(names_in(prediction), 0), confidence_text(certainty)};
  }

 private:
  [[nodiscard]] LabelSet names_in(const Prediction& prediction) const {
    return label_names(classes, std::get<std::vector<ClassId>>(prediction.answer));
  }
};

}  // namespace

std::unique_ptr<AnswerFormat> MultiLabelHead::answer_format(const PredictionWriter::Options& options) const {
  return std::make_unique<LabelsFormat>(classes, options);
}

Prediction MultiLabelHead::answer(std::vector<double> scores) const {
  std::vector<ClassId> labels;
  std::vector<double> probabilities;
  for (ClassId label = 0; label < rules.size(); ++label) {
    probabilities.push_back(rules[label].probability(scores[label]));
    if (probabilities.back() >= rules[label].threshold) labels.push_back(label);
  }
  return {std::move(labels), std::move(scores), std::move(probabilities)};
}

void MultiLabelHead::write_answer(const Symbol& decisions) const {
  Graph& graph = *decisions.graph;
  const auto of_all = [&](double LabelRule::*field) {
    std::vector<double> values(rules.size());
    std::ranges::transform(rules, values.begin(), field);
    return graph.constant(values);
  };
  const Symbol probabilities = (decisions * of_all(&LabelRule::slope) + of_all(&LabelRule::offset)).apply("Sigmoid");
  graph.output("probabilities", probabilities, {std::ssize(rules)});
  graph.output("labels", probabilities.apply(DataType::Bool, "GreaterOrEqual", {of_all(&LabelRule::threshold)}),
               {std::ssize(rules)});
}

void MultiLabelHead::write(nlohmann::json& header, ContainerWriter& file) const {
  KernelHead::write(header, file);
  std::vector<double> numbers;
  for (const LabelRule& rule : rules) numbers.insert(numbers.end(), {rule.slope, rule.offset, rule.threshold});
  file.put("label_rules", numbers);
}

HeadPointer read_multi_label_head(const nlohmann::json& header, const ContainerReader& file,
                                  const FeatureSpace& space) {
  const std::vector<std::string> labels = read_classes(header, file, 1, kMaxClasses);
  auto head =
      std::make_shared<MultiLabelHead>(multi_label_task(), labels, read_machines(header, file, space, labels.size()));
  const std::vector<double> numbers = file.finite_numbers("label_rules", 3 * labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const LabelRule& rule = head->rules.emplace_back(LabelRule{numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]});
    file.require(rule.slope > 0 && rule.slope < 1e9 && rule.threshold > 0 && rule.threshold < 1,
                 "a label's calibration is out of range");
  }
  return head;
}

Table MultiLabelHead::class_table(const TrainingRecord& record) const {
  Table table{{"label", "trained on", "threshold"}, "lrr"};
  for (std::size_t c = 0; c < classes.size(); ++c)
    table.rows.push_back(
        {classes[c], std::to_string(record.class_sizes[c]), fmt::format("{:.3f}", rules[c].threshold)});
  return table;
}

void MultiLabelHead::add_json(const Model::Contents& model, OrderedJson& object) const {
  KernelHead::add_json(model, object);
  for (std::size_t c = 0; c < classes.size(); ++c) object["thresholds"][as_utf8(classes[c])] = rules[c].threshold;
}

}  // namespace svmtool
