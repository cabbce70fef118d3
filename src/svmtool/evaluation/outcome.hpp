#pragma once

#include <cstddef>
#include <optional>

#include "svmtool/dataset/labels.hpp"
#include "svmtool/model/predictor.hpp"

namespace svmtool {

/// What a model made of one labelled sample.
struct Outcome {
  std::size_t sample = 0;        ///< Its row in the data set.
  std::optional<ClassId> label;  ///< Nothing if the model does not know its class.
  ClassId predicted = 0;
  std::optional<double> confidence;
  std::optional<double> label_probability;  ///< The probability given to `label`.
  std::optional<double> novelty;

  [[nodiscard]] bool right() const { return label == predicted; }
};

/// Throws, naming the sample, if `prediction` failed.
Outcome outcome_of(const Dataset& data, std::size_t sample, std::optional<ClassId> label, const Prediction& prediction);

}  // namespace svmtool
