#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "svmtool/evaluation.hpp"

// Predictions beside the truth. An outcome has one alternative for each kind of target.
namespace svmtool {

class Task;
struct Insight;

struct ClassOutcome {
  std::optional<ClassId> label;  ///< Nothing if the model does not know the sample's class.
  ClassId predicted = 0;
  std::optional<double> confidence;
  std::optional<double> label_probability;  ///< The probability given to `label`.
  std::optional<double> novelty;
  std::optional<double> score{};  ///< With two classes: the decision value of the first, or a finding's score.
  std::shared_ptr<const Finding> finding{};

  [[nodiscard]] bool right() const { return label == predicted; }
};

struct NumberOutcome {
  double truth = 0;
  Estimate estimate{};

  [[nodiscard]] double residual() const { return estimate.value - truth; }
};

struct LabelsOutcome {
  std::vector<ClassId> truth;  ///< The sample's labels that the model knows, ascending like `predicted`.
  std::vector<ClassId> predicted;
  std::vector<double> probabilities;

  [[nodiscard]] bool has(ClassId label) const { return std::ranges::binary_search(truth, label); }
};

/// What a model made of one labelled sample.
struct Outcome {
  std::size_t sample = 0;  ///< Its row in the data set.
  std::variant<ClassOutcome, NumberOutcome, LabelsOutcome> result{};
  std::shared_ptr<Insight> insight{};  ///< Set for the worst mistakes.

  [[nodiscard]] const ClassOutcome& of_class() const { return std::get<ClassOutcome>(result); }
  [[nodiscard]] const NumberOutcome& of_number() const { return std::get<NumberOutcome>(result); }
  [[nodiscard]] const LabelsOutcome& of_labels() const { return std::get<LabelsOutcome>(result); }
};

/// What one model, or the models of several folds, made of labelled samples.
struct Trial {
  const Task* task = nullptr;
  std::vector<std::string> classes{};
  std::vector<Outcome> outcomes{};
  std::optional<ClassId> positive{};  ///< Of two classes, the one whose misses are counted.
  bool balanced = false;              ///< Whether training treated all classes as equally important.
  Indices fold_ends{};                ///< Where each fold's outcomes end. Empty for a stored model.

  [[nodiscard]] std::span<const Outcome> fold(std::size_t f) const {
    return std::span(outcomes).first(fold_ends[f]).subspan(f == 0 ? 0 : fold_ends[f - 1]);
  }
};

/// The trial of a stored model.
struct ModelTest : Trial {
  Model model;
  Indices units{};  ///< For each sample of the data, its group of related samples.
  Abstention abstention{};
  std::size_t seen = 0;  ///< How many samples the model was trained on, whether or not they were left out.
  std::optional<ModelComparison> comparison{};
  std::vector<Target> other_answers{};            ///< What the other model of a comparison says of each outcome.
  std::map<std::string, double> other_figures{};  ///< Metrics that the outcomes do not hold, such as those of masks.
};

/// Sets `prediction` against the target of `samples[sample]`. `classes` are the model's. Throws, naming the sample, if
/// the prediction failed.
Outcome outcome_of(std::span<const Sample> samples, std::size_t sample, std::span<const std::string> classes,
                   const Prediction& prediction);
ClassOutcome class_outcome(std::optional<ClassId> label, const Prediction& prediction);

/// Finds a class by its name, or else as a number: a table's "1.0" is the model's "1".
std::optional<ClassId> match_class(std::span<const std::string> classes, const std::string& name);
/// The position of `name` among `classes`. Throws unless it is one of exactly two.
ClassId positive_class(std::span<const std::string> classes, const std::string& name);
/// The positions in `classes` of those of the sample's labels that are there, ascending.
std::vector<ClassId> known_labels(std::span<const std::string> classes, const Sample& sample);

/// What the model said, with classes and labels by name.
Target answer_of(const Outcome& outcome, std::span<const std::string> classes);

/// The memory of one table of outcomes and its confusion matrix, with their JSON, which is the largest report.
constexpr std::size_t report_bytes(std::size_t outcomes, std::size_t classes) {
  return 1000 * outcomes + 48 * classes * classes;
}

}  // namespace svmtool
