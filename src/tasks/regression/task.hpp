#pragma once

#include <memory>
#include <vector>

#include "learning/kernel_head.hpp"

namespace svmtool {

/// A number for each sample, by one ε-SVR, with an interval around each estimate.
const Task& regression_task();

/// The machine's decision is the value, in the targets' units.
class RegressionHead : public KernelHead {
 public:
  using KernelHead::KernelHead;

  double epsilon = 0;         ///< The epsilon of the training, in standard deviations of the targets.
  double margin = 0;          ///< Half the width of every interval.
  bool non_negative = false;  ///< No training target was below 0, so values and intervals are clipped there.

  [[nodiscard]] Prediction answer(std::vector<double> scores) const override;
  void write_answer(const Symbol& decisions) const override;
  [[nodiscard]] std::unique_ptr<AnswerFormat> answer_format(const PredictionWriter::Options& options) const override;
  void write(nlohmann::json& header, ContainerWriter& file) const override;
  void add_figures(const Model::Contents& model, Figures& figures) const override;
  void add_json(const Model::Contents& model, OrderedJson& object) const override;
};

HeadPointer read_regression_head(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space);

TargetsPointer number_targets(std::span<const Sample> samples, std::span<const std::string> names);

/// Warns of a held-out `rmse` that always giving the mean would match. `spread` is the targets' deviation.
void warn_of_idle_regression(double rmse, double spread, Observer& observer);

/// Shows each answer as a value and its interval.
std::unique_ptr<AnswerFormat> estimate_format();

}  // namespace svmtool
