#pragma once

#include <vector>

#include "solvers/machine.hpp"

namespace svmtool {

/// A point of the SVM dual, written in the signed coefficients c = y alpha:
///
///   maximise  y.c - c'Kc / 2   subject to   sum c = 0,   lower <= c <= upper,
///
/// where the box is [0, C] for a positive sample and [-C, 0] for a negative one. The gradient is the residual
/// r = y - Kc. Weight can move from sample j to sample i if c_i can rise and c_j can fall, and that pays if r_i > r_j.
/// So the point is optimal when no such pair is left. Because of sum c = 0, a conditionally positive definite K is
/// enough to make the problem concave.
struct Dual {
  std::vector<double> coefficients;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> residuals;

  /// The point c = 0.
  static Dual start(const BinaryProblem& problem, double cost);

  /// Sets the boxes for `cost`, and changes nothing else.
  void set_cost(const BinaryProblem& problem, double cost);

  [[nodiscard]] std::size_t size() const { return coefficients.size(); }
  [[nodiscard]] bool can_rise(std::size_t i) const { return coefficients[i] < upper[i]; }
  [[nodiscard]] bool can_fall(std::size_t i) const { return coefficients[i] > lower[i]; }
  /// Whether alpha_i = C.
  [[nodiscard]] bool at_cost(std::size_t i) const { return coefficients[i] != 0 && !(can_rise(i) && can_fall(i)); }

  /// The largest r_i - r_j over the pairs that can move: at most 0 at the optimum.
  [[nodiscard]] double violation() const;

  /// The residual that the free samples share, or the middle of the gap if none is free.
  [[nodiscard]] double bias() const;

  [[nodiscard]] Machine machine(bool converged) const;
};

}  // namespace svmtool
