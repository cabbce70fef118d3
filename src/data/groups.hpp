#pragma once

#include <span>

#include "data/readers/account.hpp"
#include "svmtool/dataset.hpp"

namespace svmtool {

/// Settles the groups once all of DATA is read, and takes them from the files' names if `group_pattern` is set.
/// Inferred groups must allow cross-validation, unless the samples are only a test `for_model`.
void settle_groups(std::span<Sample> samples, const ReadOptions& options, bool for_model, Account& account);

/// Applies `options.independent`. `settle_groups` does so too.
void mark_independent(std::span<Sample> samples, const ReadOptions& options);

}  // namespace svmtool
