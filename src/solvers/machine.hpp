#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/views.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// What one machine learns: a class against the others, or numbers.
struct Problem {
  std::vector<double> targets;  ///< y: +1 or -1 for each sample, or its number.
  double positive_weight = 1;   ///< C is multiplied by the weight of a sample's side.
  double negative_weight = 1;
  std::optional<double> epsilon{};  ///< Set for regression: an error of up to this size costs nothing.
};

/// A trained machine: f(x) = sum of coefficients[i] K(x, sample support[i]), plus bias.
struct Machine {
  std::vector<std::uint32_t> support;
  std::vector<double> coefficients;  ///< y alpha; for regression, alpha - alpha*.
  double bias = 0;
  bool converged = true;

  /// Adds some terms of f(x_i) to sums[i]. kernel_values(r, i) is K(sample first + r, x_i), and the support vectors
  /// outside those rows are left out.
  void add_terms(MatrixView<const float> kernel_values, std::size_t first, std::span<double> sums) const;
};

/// How far the optimality conditions may be violated at the end of training; libsvm's default.
constexpr double kTolerance = 1e-3;

/// Two classes need one machine, since the second would be the first with its sign changed.
constexpr std::size_t machine_count(std::size_t class_count) { return class_count == 2 ? 1 : class_count; }

/// Completes the `scores` of all classes, once the first `machine_count` of them hold their machines' decisions.
inline void complete_scores(std::span<double> scores) {
  if (scores.size() == 2) scores[1] = -scores[0];
}

/// The problem of class `positive` against the others. If `balanced`, it is weighted as if all classes had one size.
Problem one_against_rest(std::span<const std::uint32_t> labels, std::size_t class_count, std::uint32_t positive,
                         bool balanced);

/// Weights `problem` as if its positive samples were one of `class_count` classes of one size.
void balance(Problem& problem, std::size_t class_count);

/// The score of a class that had no training sample, as happens when all of it is one group. It never wins.
constexpr double kNever = -1e6;

/// The constant answer to a problem whose samples are all on one side; nothing if there is something to solve.
std::optional<Machine> trivial_machine(const Problem& problem);

}  // namespace svmtool
