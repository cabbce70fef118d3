#pragma once

#include <map>
#include <span>
#include <string>

#include "svmtool/dataset.hpp"

namespace svmtool {

/// The mask of each image that has one: that of 007.tif may be 007.png, 007_mask.png or 007.tif.json. Folders settle
/// a doubt. Throws if they do not, or if a mask would suit two images.
std::map<std::string, std::string> pair_by_name(std::span<const Sample> images, std::span<const Sample> masks);

}  // namespace svmtool
