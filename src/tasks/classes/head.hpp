#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "learning/kernel_head.hpp"
#include "tasks/classes/calibration.hpp"
#include "tasks/classes/references.hpp"

namespace svmtool {

class ClassifierHead : public KernelHead {
 public:
  using KernelHead::KernelHead;

  std::optional<Calibration> calibration;
  References references;

  /// The class that the `scores` of all classes name: by the alarm if there is one, or else the largest.
  [[nodiscard]] ClassId choose(std::span<const double> scores) const;

  [[nodiscard]] Prediction answer(std::vector<double> scores) const override;
  void write_answer(const Symbol& decisions) const override;
  void add_novelty(VectorsView weighted, std::span<Prediction> predictions) const override;
  [[nodiscard]] std::unique_ptr<AnswerFormat> answer_format(const PredictionWriter::Options& options) const override;
  [[nodiscard]] bool gives_confidence() const override { return calibration.has_value(); }
  [[nodiscard]] bool gives_novelty() const override { return !references.sizes.empty(); }
  [[nodiscard]] HeadPointer with_threshold(double threshold, const std::optional<std::string>& positive) const override;
  void write(nlohmann::json& header, ContainerWriter& file) const override;
  [[nodiscard]] std::size_t training_samples(const TrainingRecord& record) const override;
  void add_figures(const Model::Contents& model, Figures& figures) const override;
  [[nodiscard]] Table class_table(const TrainingRecord& record) const override;
  void add_json(const Model::Contents& model, OrderedJson& object) const override;
};

}  // namespace svmtool
