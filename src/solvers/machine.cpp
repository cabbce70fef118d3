#include "solvers/machine.hpp"

#include <algorithm>

namespace svmtool {

void Machine::add_terms(MatrixView<const float> kernel_values, std::size_t first, std::span<double> sums) const {
  for (std::size_t s = 0; s < support.size(); ++s) {
    if (support[s] < first || support[s] >= first + kernel_values.rows) continue;
    const double coefficient = coefficients[s];
    const std::span<const float> values = kernel_values.row(support[s] - first);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += coefficient * values[i];
  }
}

Problem one_against_rest(std::span<const std::uint32_t> labels, std::size_t class_count, std::uint32_t positive,
                         bool balanced) {
  Problem problem;
  problem.targets.reserve(labels.size());
  for (const std::uint32_t label : labels) problem.targets.push_back(label == positive ? 1 : -1);
  if (balanced) balance(problem, class_count);
  return problem;
}

void balance(Problem& problem, std::size_t class_count) {
  const auto total = static_cast<double>(problem.targets.size());
  const auto own = static_cast<double>(std::ranges::count(problem.targets, 1));
  if (own == 0 || own == total) return;
  const double fair_share = total / static_cast<double>(class_count);
  problem.positive_weight = fair_share / own;
  problem.negative_weight = (total - fair_share) / (total - own);
}

std::optional<Machine> trivial_machine(const Problem& problem) {
  if (problem.epsilon) return std::nullopt;
  const std::size_t positives = std::ranges::count(problem.targets, 1);
  if (positives == 0) return Machine{.bias = kNever};
  if (positives == problem.targets.size()) return Machine{.bias = -kNever};
  return std::nullopt;
}

}  // namespace svmtool
