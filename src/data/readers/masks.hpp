#pragma once

#include <string>
#include <vector>

namespace svmtool {

/// Takes the masks out of `images`, which are relative to `folder`, and returns them.
///
/// A mask has a word for that in its name or folder, a picture of the same name without the word, and pixels that are
/// flat areas. So neither a class of face masks nor "7_mask.jpg", a photograph, is taken for one.
std::vector<std::string> take_masks(const std::string& folder, std::vector<std::string>& images);

}  // namespace svmtool
