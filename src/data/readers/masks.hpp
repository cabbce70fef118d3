#pragma once

#include <string>
#include <vector>

namespace svmtool {

/// Takes the masks out of `images`, which are sorted and relative to `folder`, and returns them.
///
/// A mask has a word for that in its path, or the name of a photograph and a suffix; and its pixels are flat areas. So
/// neither a class of face masks nor "7_mask.jpg", a photograph, is taken for one.
std::vector<std::string> take_masks(const std::string& folder, std::vector<std::string>& images);

}  // namespace svmtool
