#pragma once

#include <span>
#include <string>

#include "svmtool/dataset/dataset.hpp"
#include "svmtool/dataset/table_options.hpp"

namespace svmtool {

/// Keeps the images of one shard: a consecutive run, so that the shards in order are the whole list. Returns the
/// shard with its `listing` set.
Shard keep_shard(ImageList& images, Shard shard);

/// Joins .features files. Shards must be one whole set, in any order; other files are joined in the order given.
Dataset merge_feature_files(std::span<const std::string> paths, const FeatureBudget& memory);

}  // namespace svmtool
