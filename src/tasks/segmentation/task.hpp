#pragma once

#include "pixels/task.hpp"

namespace svmtool {

/// A class for every pixel, from masks or from a few strokes.
const PixelTask& segmentation_task();

PixelTask::Learned learn_segmentation(const PixelTask::FoldedMarks& marks, PixelReader& reader,
                                      const PixelTask::Options& options);

}  // namespace svmtool
