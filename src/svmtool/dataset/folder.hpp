#pragma once

#include <string>

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"

namespace svmtool {

/// Advice that shows how a folder of classes is laid out.
extern const char* const kExpectedLayout;

/// The images under `folder`, at any depth, sorted by path. Hidden names and clutter are passed over. A file is an
/// image if its extension or its first bytes say so; entries that cannot be examined are listed too, so that reading
/// them reports why.
std::vector<std::string> find_images(const std::string& folder, Observer& observer);

/// The images of a folder with one sub-folder for each class.
ImageList list_class_folders(const std::string& folder, Observer& observer);

}  // namespace svmtool
