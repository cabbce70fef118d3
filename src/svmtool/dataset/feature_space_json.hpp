#pragma once

#include "svmtool/dataset/feature_space.hpp"
#include "svmtool/io/container.hpp"

// A feature space as models and feature files describe it in their headers. The names of a table's columns are too
// many for a header: they are the first array.
namespace svmtool {

nlohmann::json feature_space_json(const FeatureSpace& space);

/// Takes the column names from `reader`.
FeatureSpace read_feature_space(const nlohmann::json& description, ContainerReader& reader);

}  // namespace svmtool
