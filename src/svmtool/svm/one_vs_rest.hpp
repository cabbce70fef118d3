#pragma once

#include <optional>
#include <span>
#include <vector>

#include "svmtool/dataset/labels.hpp"
#include "svmtool/svm/machine.hpp"

namespace svmtool {

/// Two classes need one machine, since the second would be the first with its sign changed.
constexpr std::size_t machine_count(std::size_t class_count) { return class_count == 2 ? 1 : class_count; }

/// Completes the `scores` of all classes, once the first `machine_count` of them hold their machines' decisions.
inline void complete_scores(std::span<double> scores) {
  if (scores.size() == 2) scores[1] = -scores[0];
}

/// The problem of class `positive` against the others. If `balanced`, it is weighted as if all classes had one size.
BinaryProblem one_against_rest(std::span<const ClassId> labels, std::size_t class_count, ClassId positive,
                               bool balanced);

/// The score of a class that had no training sample, as happens when all of it is one group. It never wins.
constexpr double kNever = -1e6;

/// The constant answer to a problem whose samples are all on one side; nothing if there is something to solve.
std::optional<Machine> trivial_machine(const BinaryProblem& problem);

}  // namespace svmtool
