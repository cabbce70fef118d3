#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "io/container.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/resources.hpp"

// The .features file, and the feature space that it and a model hold. docs/formats.md lists their arrays.
namespace svmtool {

/// Returns the description for the header. The names of a table's columns are too many for that, and go to `writer`.
nlohmann::json write_feature_space(const FeatureSpace& space, ContainerWriter& writer);

FeatureSpace read_feature_space(const nlohmann::json& description, const ContainerReader& reader);

void write_feature_file(const Features& data, const std::string& path);

/// Reads a whole file. Errors leave out the file's name.
Features read_feature_file(const std::string& path, const FeatureBudget& memory);

/// Joins .features files. Shards must be one whole set, in any order; other files are joined in the order given.
Features merge_feature_files(std::span<const std::string> paths, const FeatureBudget& memory, bool later_wins = false);

}  // namespace svmtool
