#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "features/steps/samples.hpp"

namespace svmtool {

/// The number of values that `log_covariance` makes of so many variables.
constexpr std::size_t triangle_size(std::size_t variables) { return variables * (variables + 1) / 2; }

/// The upper triangle of log(I + C / r), row by row, where C is the covariance matrix of `variables` and r is a small
/// variance below which differences do not count. Entries off the diagonal are multiplied by sqrt(2).
///
/// The Euclidean distance between two results is the log-Euclidean distance between the matrices (Arsigny, Fillard,
/// Pennec and Ayache). It compares variances by their ratio, so faint textures differ as much as strong ones.
std::vector<double> log_covariance(std::span<const Samples> variables);

}  // namespace svmtool
