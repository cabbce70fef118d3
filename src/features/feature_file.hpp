#pragma once

#include <span>
#include <string>

#include "data/labels.hpp"
#include "svmtool/features.hpp"
#include "svmtool/resources.hpp"

// The .features file: Features, whole. docs/formats.md lists its arrays.
namespace svmtool {

void write_feature_file(const Features& data, const std::string& path);

/// Errors leave out the file's name.
Features read_feature_file(const std::string& path, const FeatureBudget& memory);

/// The size of what that would return. Adds the file's classes to `classes`.
DataSize survey_feature_file(const std::string& path, ClassLimit& classes);

/// Joins .features files. Shards must be one whole set, in any order; other files are joined in the order given.
Features merge_feature_files(std::span<const std::string> paths, const FeatureBudget& memory);

}  // namespace svmtool
