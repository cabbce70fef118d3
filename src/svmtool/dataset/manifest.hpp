#pragma once

#include <string>

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"

namespace svmtool {

/// Reads a table of `path`, `label` and perhaps `group`. Its paths are relative to its own folder.
ImageList read_manifest(const std::string& path, bool need_labels, Observer& observer);

}  // namespace svmtool
