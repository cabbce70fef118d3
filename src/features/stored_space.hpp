#pragma once

#include <nlohmann/json.hpp>

#include "io/container.hpp"
#include "svmtool/extractor.hpp"

// A feature space as models and feature files hold it.
namespace svmtool {

/// Returns the description for the header. The names of a table's columns are too many for that, and go to `writer`.
nlohmann::json write_feature_space(const FeatureSpace& space, ContainerWriter& writer);

FeatureSpace read_feature_space(const nlohmann::json& description, const ContainerReader& reader);

}  // namespace svmtool
