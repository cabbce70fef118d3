#pragma once

#include <span>
#include <string>
#include <vector>

#include "svmtool/training/search.hpp"

// What the user should be told about the data and the search before trusting a result.
namespace svmtool {

/// For each parameter whose best value is at an end of its grid that could be wider, and ahead of every point away
/// from that end by over a standard error: a sentence that says so. It has no numbers, so that folds can agree on it.
std::vector<std::string> grid_edges(const Search& search);

/// Warns of the edges that at least half of `searches` hit, and of points at which the solver gave up. The searches are
/// those of one kernel type on different folds.
void warn_about_searches(std::span<const Search* const> searches, Observer& observer);

void warn_of_unconverged_model(const Kernel& kernel, Observer& observer);

/// Warns of classes that have fewer units than `folds`, and so are missing from some fold.
void warn_of_scarce_groups(const LabelledData& data, std::size_t folds, Observer& observer);

/// `grid`, validated, and without the kernels that cannot take the features of `parts`.
KernelGrid grid_for_data(KernelGrid grid, const Dataset& data, std::span<const Subspace> parts, Observer& observer);

}  // namespace svmtool
