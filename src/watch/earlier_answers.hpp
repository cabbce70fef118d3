#pragma once

#include <set>
#include <span>
#include <string>

namespace svmtool {

/// Those of `paths` that have a whole line in `file`, in any format of a PredictionWriter, and have not been written
/// since that file was. Other lines, such as headers and warnings, are passed over.
std::set<std::string> answered_earlier(const std::string& file, std::span<const std::string> paths);

}  // namespace svmtool
