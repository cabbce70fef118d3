#include "learning/intervals.hpp"
#include "tasks/regression/task.hpp"

// A regression's answers, and how they are stored and shown.
namespace svmtool {
namespace {

class EstimateFormat : public AnswerFormat {
 public:
  EstimateFormat() {
    headings = {{"value", 10}, {"90 % interval", 22}};
    csv_columns = {"path", "value", "low", "high", "error"};
    order = "The highest values come first.";
  }

  [[nodiscard]] bool accepts(const Prediction& prediction) const override {
    return std::holds_alternative<Estimate>(prediction.answer);
  }
  [[nodiscard]] std::vector<std::string> table_cells(const Answer& answer) const override {
    const Exhibit shown = exhibit(answer.prediction);
    return {shown.caption, shown.detail};
  }
  [[nodiscard]] std::vector<std::string> csv_cells(const Answer& answer) const override {
    const auto& [value, interval] = std::get<Estimate>(answer.prediction.answer);
    return {exact(value), exact(interval.low), exact(interval.high)};
  }
  void add_json(const Answer& answer, OrderedJson& line) const override {
    const auto& [value, interval] = std::get<Estimate>(answer.prediction.answer);
    line.update({{"value", value}, {"interval", interval_json(interval)}});
  }
  [[nodiscard]] Exhibit exhibit(const Prediction& prediction) const override {
    const auto& [value, interval] = std::get<Estimate>(prediction.answer);
    const double width = interval.high - interval.low;
    return {"estimated", -value, number_to(value, width),
            number_to(interval.low, width) + " to " + number_to(interval.high, width)};
  }
};

}  // namespace

std::unique_ptr<AnswerFormat> estimate_format() { return std::make_unique<EstimateFormat>(); }

std::unique_ptr<AnswerFormat> RegressionHead::answer_format(const PredictionWriter::Options& /*options*/) const {
  return estimate_format();
}

Prediction RegressionHead::answer(std::vector<double> scores) const {
  const auto clipped = [&](double number) { return non_negative ? std::max(0.0, number) : number; };
  const double value = clipped(scores[0]);
  return {Estimate{value, {clipped(value - margin), value + margin}}};
}

void RegressionHead::write_answer(const Symbol& decisions) const {
  const auto clipped = [&](const Symbol& number) { return non_negative ? number.apply("Max", {0}) : number; };
  const Symbol value = clipped(decisions.reshape({-1}));
  decisions.graph->output("value", value);
  decisions.graph->output("low", clipped(value - margin));
  decisions.graph->output("high", value + margin);
}

void RegressionHead::write(nlohmann::json& header, ContainerWriter& file) const {
  KernelHead::write(header, file);
  header["regression"] = {{"epsilon", epsilon}, {"margin", margin}, {"non_negative", non_negative}};
}

HeadPointer read_regression_head(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space) {
  auto head = std::make_shared<RegressionHead>(regression_task(), read_classes(header, file, 0, 0),
                                               read_machines(header, file, space, 1));
  const nlohmann::json& field = header.at("regression");
  head->epsilon = field.at("epsilon");
  head->margin = field.at("margin");
  head->non_negative = field.value("non_negative", false);
  file.require(head->epsilon >= 0 && head->epsilon < 1e100 && head->margin >= 0 && head->margin < 1e200,
               "its interval is out of range");
  return head;
}

void RegressionHead::add_figures(const Model::Contents& model, Figures& figures) const {
  KernelHead::add_figures(model, figures);
  figures.emplace_back("epsilon", fmt::format("{} standard deviations of the targets", epsilon));
  figures.emplace_back("90 % interval", fmt::format("the value ± {}{}", number_to(margin, margin),
                                                    non_negative ? ", but never below 0" : ""));
}

void RegressionHead::add_json(const Model::Contents& model, OrderedJson& object) const {
  KernelHead::add_json(model, object);
  object.update({{"epsilon", epsilon}, {"margin", margin}, {"non_negative", non_negative}});
}

}  // namespace svmtool
