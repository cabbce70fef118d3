#pragma once

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"

namespace svmtool {

/// Rearranges the columns of `data` so that they mean what those of `target` do: blocks and named columns are matched
/// by name, and libsvm's by index. Throws, naming the difference, where they cannot be matched.
void conform(Dataset& data, const FeatureSpace& target, Observer& observer);

/// Throws unless features stored under the settings `stored` are those that `wanted` would give.
void require_same_settings(const FeatureSpace& stored, const Extractor& wanted);

}  // namespace svmtool
