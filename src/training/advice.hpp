#pragma once

#include <span>

#include "features/feature_space.hpp"
#include "svmtool/features.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/training.hpp"
#include "training/training_set.hpp"

// What the user should be told about the data and the search before trusting a result.
namespace svmtool {

/// Warns of the edges that at least half of `searches` hit, and of points at which the solver gave up. The searches are
/// those of one kernel type on different folds.
void warn_about_searches(std::span<const Search* const> searches, Observer& observer);

void warn_of_unconverged_model(const Kernel& kernel, Observer& observer);

/// Warns of classes that have fewer units than `folds`, and so are missing from some fold.
void warn_of_scarce_groups(const LabelledData& data, std::size_t folds, Observer& observer);

/// `grid`, validated, and without the kernels that cannot take the features of `parts`.
KernelGrid grid_for_data(KernelGrid grid, const Features& data, std::span<const Subspace> parts, Observer& observer);

/// Warns of what makes a table mislead: a column that drowns the others, one that counts the rows, and repeated rows.
/// Descriptors of images have none of these faults, and identical images are kept in one fold.
void warn_about_table(const Features& data, Observer& observer);

}  // namespace svmtool
