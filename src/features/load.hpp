#pragma once

#include <string>
#include <variant>

#include "data/readers/readers.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/features.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// Reads one path of DATA: a list of images, or samples with their vectors. Unless it `is_alone`, a folder of images
/// may be one class.
std::variant<Dataset, Features> read_path(const std::string& path, Form form, bool is_alone, const LoadOptions& options,
                                          Account& account);

/// Reads one input of a prediction: a list of images, or vectors that are not yet conformed. No labels are needed.
/// `target` is the model's space. Errors leave out the path.
std::variant<Dataset, Features> read_input(const std::string& path, Form form, const ReadOptions& options,
                                           const FeatureSpace& target, Observer& observer);

}  // namespace svmtool
