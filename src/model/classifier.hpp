#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "features/feature_space.hpp"
#include "kernel/measure.hpp"
#include "model/calibration.hpp"
#include "solvers/machine.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {

/// What one class's training samples look like. Novelty is the distance to the nearest of `samples`, over `spacing`.
struct ClassReference {
  Matrix<float> samples;  ///< A bounded number of weighted feature vectors.
  double spacing = 1;     ///< Their median distance to their nearest neighbour.
};

/// What was learned in order to tell classes apart.
struct ClassifierHead {
  std::vector<std::string> classes;  ///< Sorted by name.
  std::vector<double> block_weights;
  Kernel kernel;
  Matrix<float> support_vectors;  ///< Weighted. Each is stored once, however many machines use it.
  std::vector<Machine> machines;  ///< `machine_count` of them. Their `support` names rows of `support_vectors`.
  std::optional<Calibration> calibration;
  std::vector<ClassReference> references;  ///< One for each class, or none.
  std::optional<Alarm> alarm{};            ///< Only with two classes. Without it, the largest score wins.

  [[nodiscard]] bool converged() const { return std::ranges::all_of(machines, &Machine::converged); }
};

/// By name, or else as a number: a table's "1.0" is the model's "1".
std::optional<ClassId> match_class(std::span<const std::string> classes, const std::string& name);

/// The position of `name` among `classes`. Throws unless it is one of exactly two.
ClassId positive_class(std::span<const std::string> classes, const std::string& name);

/// A ClassifierHead, laid out for prediction. Safe to use from several threads.
class PackedClassifier {
 public:
  explicit PackedClassifier(ClassifierHead head);

  [[nodiscard]] const ClassifierHead& head() const { return head_; }

  /// Classifies `rows` of the unweighted `features`, in which the model's blocks are `part`, on all cores.
  [[nodiscard]] std::vector<Prediction> predict(MatrixView<const float> features, std::span<const std::size_t> rows,
                                                const Subspace& part) const;

 private:
  [[nodiscard]] Prediction decide(MatrixView<const float> sample, std::span<const float> kernel_values) const;
  [[nodiscard]] double novelty(MatrixView<const float> sample, ClassId predicted) const;

  ClassifierHead head_;
  PackedRows support_vectors_;
  std::vector<PackedRows> references_;
};

}  // namespace svmtool
