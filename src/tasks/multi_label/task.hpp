#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "learning/kernel_head.hpp"

namespace svmtool {

/// Any number of labels for each sample, with a machine and a threshold for each label.
const Task& multi_label_task();

/// How a multi-label model decides on one label: Platt's sigmoid of its decision value, and a threshold on that.
struct LabelRule {
  double slope = 1;
  double offset = 0;
  double threshold = 0.5;

  [[nodiscard]] double probability(double score) const { return 1 / (1 + std::exp(-slope * score - offset)); }
};

class MultiLabelHead : public KernelHead {
 public:
  using KernelHead::KernelHead;

  std::vector<LabelRule> rules;  ///< One for each of `classes`.

  [[nodiscard]] Prediction answer(std::vector<double> scores) const override;
  void write_answer(const Symbol& decisions) const override;
  [[nodiscard]] std::unique_ptr<AnswerFormat> answer_format(const PredictionWriter::Options& options) const override;
  void write(nlohmann::json& header, ContainerWriter& file) const override;
  [[nodiscard]] Table class_table(const TrainingRecord& record) const override;
  void add_json(const Model::Contents& model, OrderedJson& object) const override;
};

HeadPointer read_multi_label_head(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space);

TargetsPointer label_targets(std::span<const Sample> samples, std::span<const std::string> names);

}  // namespace svmtool
