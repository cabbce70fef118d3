#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/readers/account.hpp"
#include "data/regions/mask_readers.hpp"
#include "svmtool/dataset.hpp"

namespace svmtool {

/// Keeps the `images` of the wanted part, where the `folders` in which they were found are divided, as in
/// train/images/ or images/train/. A part that has no masks counts as absent.
void keep_marked_part(std::vector<Sample>& images, std::span<const std::string> folders, const Masks& masks,
                      const ReadOptions& options, Account& account);

}  // namespace svmtool
