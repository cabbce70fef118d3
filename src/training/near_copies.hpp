#pragma once

#include <span>

#include "image/sketch.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// For each of `samples`, the first that shows the same part, directly or through others: one of its group, or with the
/// same content, or with a sketch that is nearly the same.
///
/// Under a fixed camera, the sketches of all parts match as an audit sees it. So a near-copy must also be several times
/// nearer than the picture's other neighbours are.
Indices find_near_copies(std::span<const Sample> samples, std::span<const Sketch> sketches, Observer& observer);

/// What that takes for each picture.
constexpr std::size_t kNearCopyBytes = 2 * Sketch::gradient_count(Sketch::kFinestSide) * sizeof(float) + 2048;

}  // namespace svmtool
