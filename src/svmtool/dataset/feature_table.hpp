#pragma once

#include <string>

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"
#include "svmtool/dataset/table_options.hpp"

namespace svmtool {

/// Reads a CSV table in which every column but `label`, `path` and `group` is a feature.
Dataset read_feature_table(const std::string& path, const TableOptions& options, Observer& observer);

}  // namespace svmtool
