#include "solvers/machine.hpp"

#include <algorithm>

namespace svmtool {

BinaryProblem one_against_rest(std::span<const std::uint32_t> labels, std::size_t class_count, std::uint32_t positive,
                               bool balanced) {
  BinaryProblem problem;
  problem.signs.reserve(labels.size());
  for (const std::uint32_t label : labels) problem.signs.push_back(label == positive ? 1 : -1);
  const auto total = static_cast<double>(labels.size());
  const auto own = static_cast<double>(std::ranges::count(labels, positive));
  if (balanced && own > 0 && own < total) {
    const double fair_share = total / static_cast<double>(class_count);
    problem.positive_weight = fair_share / own;
    problem.negative_weight = (total - fair_share) / (total - own);
  }
  return problem;
}

std::optional<Machine> trivial_machine(const BinaryProblem& problem) {
  const std::size_t positives = std::ranges::count(problem.signs, 1);
  if (positives == 0) return Machine{.bias = kNever};
  if (positives == problem.signs.size()) return Machine{.bias = -kNever};
  return std::nullopt;
}

}  // namespace svmtool
