#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "svmtool/base/matrix.hpp"
#include "svmtool/dataset/feature_space.hpp"
#include "svmtool/kernel/kernel.hpp"
#include "svmtool/model/calibration.hpp"
#include "svmtool/svm/machine.hpp"

namespace svmtool {

/// What one class's training samples look like. Novelty is the distance to the nearest of `samples`, over `spacing`.
struct ClassReference {
  Matrix<float> samples;  ///< A bounded number of weighted feature vectors.
  double spacing = 1;     ///< Their median distance to their nearest neighbour.
};

/// How a model came about. Prediction does not depend on it.
struct TrainingRecord {
  std::string release;
  std::string solver;  ///< "libsvm" or "blocks".
  double cost = 1;
  bool balanced = false;
  std::uint64_t seed = 0;
  double validation_error = 0;
  std::vector<std::size_t> class_sizes;
  std::vector<std::uint64_t> content;  ///< The training samples' content hashes, sorted.
};

/// The whole pipeline from a picture to a label.
struct Model {
  std::vector<std::string> classes;  ///< Sorted by name.
  FeatureSpace space;
  std::vector<double> block_weights;
  Kernel kernel;
  Matrix<float> support_vectors;  ///< Weighted. Each is stored once, however many machines use it.
  std::vector<Machine> machines;  ///< `machine_count` of them. Their `support` names rows of `support_vectors`.
  std::optional<Calibration> calibration;
  std::vector<ClassReference> references;  ///< One for each class, or none.
  TrainingRecord record;

  [[nodiscard]] bool converged() const { return std::ranges::all_of(machines, &Machine::converged); }
};

}  // namespace svmtool
