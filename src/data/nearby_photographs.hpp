#pragma once

#include <filesystem>
#include <span>

#include "svmtool/dataset.hpp"

namespace svmtool {

/// A sheet may lie beside the masks of its photographs, which have the same names. Throws, asking for `images`, if the
/// `samples` that were found below `root` are flat areas, and a folder nearby has photographs of their names and sizes.
/// It decodes nothing unless there is such a folder, and then only a few images.
void require_no_masks_for_photographs(const std::filesystem::path& root, std::span<const Sample> samples);

}  // namespace svmtool
