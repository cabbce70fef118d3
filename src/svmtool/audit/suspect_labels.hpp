#pragma once

#include <span>
#include <vector>

#include "svmtool/audit/audit.hpp"

namespace svmtool {

/// The samples that cross-validation puts in another class, by ascending probability of their given label. Of several
/// kernels or feature sets, the one with the least validation error judges. Throws if `data` cannot be cross-validated.
std::vector<SuspectLabel> find_suspect_labels(const Dataset& data, std::span<const FeatureSet> sets,
                                              std::span<const DuplicateGroup> duplicates, CvOptions options,
                                              Observer& observer);

}  // namespace svmtool
