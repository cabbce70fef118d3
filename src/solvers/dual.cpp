#include "solvers/dual.hpp"

#include <cmath>
#include <cstdint>

#include "solvers/machine.hpp"

namespace svmtool {
namespace {

struct Extremes {
  double highest_rising = -HUGE_VAL;
  double lowest_falling = HUGE_VAL;
};

Extremes extremes(const Dual& dual) {
  Extremes found;
  for (std::size_t i = 0; i < dual.size(); ++i) {
    const double residual = dual.residuals[i];
    if (residual > found.highest_rising && dual.can_rise(i)) found.highest_rising = residual;
    if (residual < found.lowest_falling && dual.can_fall(i)) found.lowest_falling = residual;
  }
  return found;
}

}  // namespace

Dual Dual::start(const BinaryProblem& problem, double cost) {
  const std::vector<double> zeros(problem.signs.size());
  Dual dual{zeros, zeros, zeros, {problem.signs.begin(), problem.signs.end()}};
  dual.set_cost(problem, cost);
  return dual;
}

void Dual::set_cost(const BinaryProblem& problem, double cost) {
  for (std::size_t i = 0; i < size(); ++i) {
    lower[i] = problem.signs[i] > 0 ? 0 : -cost * problem.negative_weight;
    upper[i] = problem.signs[i] > 0 ? cost * problem.positive_weight : 0;
  }
}

double Dual::violation() const {
  const Extremes found = extremes(*this);
  return found.highest_rising - found.lowest_falling;
}

double Dual::bias() const {
  double sum = 0;
  std::size_t free = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    if (!can_rise(i) || !can_fall(i)) continue;
    sum += residuals[i];
    ++free;
  }
  if (free > 0) return sum / static_cast<double>(free);
  const Extremes found = extremes(*this);
  return (found.highest_rising + found.lowest_falling) / 2;
}

Machine Dual::machine(bool converged) const {
  Machine machine{.bias = bias(), .converged = converged};
  for (std::size_t i = 0; i < size(); ++i) {
    if (coefficients[i] == 0) continue;
    machine.support.push_back(static_cast<std::uint32_t>(i));
    machine.coefficients.push_back(coefficients[i]);
  }
  return machine;
}

}  // namespace svmtool
