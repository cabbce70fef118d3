#pragma once

#include "base/progress.hpp"
#include "learning/training_set.hpp"
#include "nn/transformer.hpp"
#include "tuning/images.hpp"

namespace svmtool {

/// The flips under which every class of `rows` looks the same. A flipped image is then as likely as the image itself,
/// so showing it cannot teach anything wrong. One class of left arrows forbids mirrors for all, and so does a class
/// that has too few images to tell. For other targets than classes, the strata take their place.
Flips safe_flips(const LabelledData& data, const Indices& rows, const Transformer& frozen, TuningImages& images,
                 std::uint64_t seed, Observer& observer);

}  // namespace svmtool
