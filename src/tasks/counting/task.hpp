#pragma once

#include "pixels/task.hpp"

namespace svmtool {

/// Finding and counting objects, from a dot on each. The target is a Gaussian bump at every dot, and an object is a
/// peak of the scores.
const PixelTask& counting_task();

PixelTask::Learned learn_counting(const PixelTask::FoldedMarks& marks, PixelReader& reader,
                                  const PixelTask::Options& options);

}  // namespace svmtool
