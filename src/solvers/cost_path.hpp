#pragma once

#include <vector>

#include "base/views.hpp"
#include "solvers/dual.hpp"
#include "solvers/machine.hpp"
#include "solvers/smo.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// Solves one problem for rising values of C, each from the solution before it.
class CostPath {
 public:
  /// `gram` is as Smo takes it: n rows, whose first n columns are the same samples. Any further columns are held-out
  /// samples, whose decision values come at almost no cost. `problem` is not trivial.
  CostPath(MatrixView<const float> gram, const Problem& problem);

  /// Solves for `cost`, which is larger than the one before. Returns false if the solver gave up first.
  bool advance_to(double cost);

  /// How far the last solution may violate the optimality conditions. The search only needs to know which class wins,
  /// so this is a small share of the spread of the decision values, but never less than libsvm allows itself.
  [[nodiscard]] double tolerance() const { return tolerance_; }

  [[nodiscard]] const Dual& dual() const { return dual_; }

  /// The decision value of the sample in column `column`.
  [[nodiscard]] double decision(std::size_t column) const { return bias_ - negated_outputs_[column]; }

 private:
  void warm_start(double cost);
  void recompute_residuals();

  MatrixView<const float> gram_;
  const Problem& problem_;
  Smo smo_;
  Dual dual_;
  std::vector<double> negated_outputs_;  ///< -Kc, for every column.
  double cost_ = 0;
  double bias_ = 0;
  double tolerance_ = kTolerance;
  bool converged_ = true;
};

}  // namespace svmtool
