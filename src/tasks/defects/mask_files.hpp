#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "svmtool/evaluation.hpp"

namespace svmtool {

/// The masks of each image that has any, by the name of its sample. Together they mark its defects.
using MaskFiles = std::map<std::string, std::set<std::string>>;

/// The masks of `defects`: those that a sheet's columns name, or else those in a folder that are named after them.
/// The sheet is `masks`, or else `loading.labels_file`. The folder is `masks`, or else a ground_truth beside test.
/// Warns of defects that have none, and throws if a mask in a folder would suit two.
MaskFiles find_mask_files(std::span<const Sample> defects, const InspectionOptions& options, Observer& observer);

}  // namespace svmtool
