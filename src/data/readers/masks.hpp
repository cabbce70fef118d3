#pragma once

#include <string>
#include <vector>

namespace svmtool {

/// Takes the masks out of `images`, which are sorted and relative to `folder`, and returns them.
///
/// A mask has a word such as "mask" in its path, or a photograph's name with a suffix. Its pixels must also form flat
/// areas, so that neither a class of face masks nor a photograph named "7_mask.jpg" is taken for one.
std::vector<std::string> take_masks(const std::string& folder, std::vector<std::string>& images);

}  // namespace svmtool
