#pragma once

#include <string>

#include "svmtool/dataset/dataset.hpp"
#include "svmtool/dataset/table_options.hpp"
#include "svmtool/io/container.hpp"

// The .features file: a whole Dataset. docs/formats.md gives the layout.
namespace svmtool {

constexpr ContainerKind kFeatureFile{"SVMTOOLF", "feature file", 1};

void write_feature_file(const Dataset& data, const std::string& path);

Dataset read_feature_file(const InputFile& file, const FeatureBudget& memory);

}  // namespace svmtool
