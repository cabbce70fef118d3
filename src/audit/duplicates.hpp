#pragma once

#include <vector>

#include "svmtool/audit.hpp"
#include "svmtool/features.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// Groups the samples that have equal content, and the images whose sketches match, directly or through others. The
/// images are read again for this; those that are gone can only be exact duplicates. Groups that cross classes come
/// first.
std::vector<DuplicateGroup> find_duplicates(const Features& data, Observer& observer);

}  // namespace svmtool
