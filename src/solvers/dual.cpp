#include "solvers/dual.hpp"

#include <cmath>
#include <cstdint>

namespace svmtool {
namespace {

struct Extremes {
  double highest_rising = -HUGE_VAL;
  double lowest_falling = HUGE_VAL;
};

Extremes extremes(const Dual& dual) {
  Extremes found;
  for (std::size_t i = 0; i < dual.size(); ++i) {
    if (dual.rising(i) > found.highest_rising && dual.can_rise(i)) found.highest_rising = dual.rising(i);
    if (dual.falling(i) < found.lowest_falling && dual.can_fall(i)) found.lowest_falling = dual.falling(i);
  }
  return found;
}

}  // namespace

Dual Dual::start(const Problem& problem, double cost) {
  const std::vector<double> zeros(problem.targets.size());
  Dual dual{zeros, zeros, zeros, problem.targets, problem.epsilon.value_or(0)};
  dual.set_cost(problem, cost);
  return dual;
}

void Dual::set_cost(const Problem& problem, double cost) {
  for (std::size_t i = 0; i < size(); ++i) {
    lower[i] = problem.epsilon || problem.targets[i] < 0 ? -cost * problem.negative_weight : 0;
    upper[i] = problem.epsilon || problem.targets[i] > 0 ? cost * problem.positive_weight : 0;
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
    if (coefficients[i] == 0 || at_cost(i)) continue;
    sum += rising(i);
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
