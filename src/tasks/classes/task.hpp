#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "learning/task.hpp"

namespace svmtool {

/// One class for each sample. Tasks that are measured like a classifier derive from it.
class ClassesTask : public Task {
 public:
  using Task::Task;

  [[nodiscard]] double miss(const Outcome& outcome) const override { return outcome.of_class().right() ? 0 : 1; }
  [[nodiscard]] double badness(const Outcome& outcome) const override {
    return outcome.of_class().confidence.value_or(0);
  }
  [[nodiscard]] std::optional<Interval> error_interval(const ModelTest& test) const override;
  [[nodiscard]] Metrics metrics(const Trial& trial) const override;
  void align(Trial& a, Trial& b, std::span<const Sample> samples) const override;
  void warn(const Features& data, const Trial& trial, Observer& observer) const override;

  [[nodiscard]] std::string outlook(const Features& data, const Trial& trial, double error,
                                    const std::optional<Interval>& interval) const override;
  void describe(const Features& data, const Trial& trial, const std::string& subject,
                Document& document) const override;
  [[nodiscard]] std::string summary(const Features& data, const ModelTest& test) const override;
  void describe_test(const Features& data, const ModelTest& test, Document& document) const override;
  void add_insights(const TrainingSet& set, std::span<Outcome> outcomes) const override;
  /// JSON does not name the default task.
  void add_options_json(const TrainingOptions& /*options*/, OrderedJson& /*object*/) const override {}
  void add_folds_json(const Trial& trial, OrderedJson& row) const override;
  void add_test_json(const Features& data, const ModelTest& test, OrderedJson& object) const override;
  void add_outcome_json(const Outcome& outcome, OrderedJson& entry) const override;
};

const Task& classes_task();

TargetsPointer class_targets(std::span<const Sample> samples, std::span<const std::string> names);
HeadPointer read_classifier_head(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space);
std::unique_ptr<AnswerFormat> class_format(std::span<const std::string> classes,
                                           const PredictionWriter::Options& options);

}  // namespace svmtool
