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
///
/// Epsilon-SVR is the same problem in c = alpha - alpha*, with the box [-C, C] and one more term, -epsilon |c|. That
/// term moves the gradient of c_i by epsilon, one way on each side of 0. So a step stops at 0 as it does at a bound,
/// and n variables serve where libsvm takes 2n.
struct Dual {
  std::vector<double> coefficients;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> residuals;
  double epsilon = 0;

  /// The point c = 0.
  static Dual start(const Problem& problem, double cost);

  /// Sets the boxes for `cost`, and changes nothing else.
  void set_cost(const Problem& problem, double cost);

  [[nodiscard]] std::size_t size() const { return coefficients.size(); }
  [[nodiscard]] bool can_rise(std::size_t i) const { return coefficients[i] < upper[i]; }
  [[nodiscard]] bool can_fall(std::size_t i) const { return coefficients[i] > lower[i]; }
  /// Whether alpha_i = C.
  [[nodiscard]] bool at_cost(std::size_t i) const { return coefficients[i] != 0 && !(can_rise(i) && can_fall(i)); }

  /// How far one step can take c_i, up and down.
  [[nodiscard]] double ceiling(std::size_t i) const { return coefficients[i] < 0 ? 0 : upper[i]; }
  [[nodiscard]] double floor(std::size_t i) const { return coefficients[i] > 0 ? 0 : lower[i]; }
  /// The derivative of the term epsilon |c_i| along a step up or down: positive away from 0, and negative towards it.
  [[nodiscard]] double rise_penalty(std::size_t i) const { return coefficients[i] < 0 ? 0 - epsilon : epsilon; }
  [[nodiscard]] double fall_penalty(std::size_t i) const { return coefficients[i] > 0 ? 0 - epsilon : epsilon; }
  /// The gradient of the objective for a step up, and for a step down.
  [[nodiscard]] double rising(std::size_t i) const { return residuals[i] - rise_penalty(i); }
  [[nodiscard]] double falling(std::size_t i) const { return residuals[i] + fall_penalty(i); }

  /// The largest r_i - r_j over the pairs that can move: at most 0 at the optimum.
  [[nodiscard]] double violation() const;

  /// The residual that the free samples share, or the middle of the gap if none is free.
  [[nodiscard]] double bias() const;

  [[nodiscard]] Machine machine(bool converged) const;
};

}  // namespace svmtool
