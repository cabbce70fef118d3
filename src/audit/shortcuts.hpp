#pragma once

#include <vector>

#include "svmtool/audit.hpp"

namespace svmtool {

/// Looks at up to 2,000 whole images of `data`, whose targets are classes. `units` are the groups of related samples,
/// which may not be each other's neighbours. Images that cannot be read any more take no part.
std::vector<Shortcut> find_shortcuts(const Features& data, const Indices& units, Observer& observer);

}  // namespace svmtool
