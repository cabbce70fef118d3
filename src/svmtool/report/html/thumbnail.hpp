#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "svmtool/dataset/dataset.hpp"

namespace svmtool {

constexpr std::size_t kMostThumbnailBytes = 6000;

/// A small JPEG file of a sample, with the levels that the classifier saw. Nothing if the data are not images, or if
/// the image can no longer be read.
std::optional<std::string> thumbnail_jpeg(const Dataset& data, std::size_t sample);

}  // namespace svmtool
