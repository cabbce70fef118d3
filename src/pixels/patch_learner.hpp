#pragma once

#include <memory>
#include <vector>

#include "pixels/learner.hpp"

namespace svmtool {

constexpr std::size_t kMostPatchLandmarks = 2048;

/// A patch machine without each of the problem's folds, and then one from all.
std::vector<std::shared_ptr<const LandmarkMachine>> fit_patch_machines(const PixelProblem& problem, PixelReader& reader,
                                                                       std::uint64_t seed);

}  // namespace svmtool
