#pragma once

#include <string>
#include <variant>

#include "data/readers/readers.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/features.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// What one path holds, as it stands: pictures to be read, or vectors. No labels are needed. `target` is the space of
/// the model that will meet it. Errors leave out the path.
std::variant<Dataset, Features> read_input(const std::string& path, Form form, const ReadOptions& options,
                                           const FeatureSpace& target, Observer& observer);

}  // namespace svmtool
