#pragma once

#include "pixels/task.hpp"

namespace svmtool {

/// A class for every pixel, from masks or from a few strokes.
const PixelTask& segmentation_task();

/// The parts of that task that have files of their own.
PixelTask::Learned learn_segmentation(const PixelTask::FoldedMarks& marks, PixelReader& reader,
                                      const PixelTask::Options& options);
PixelTest test_segmentation(const PixelHead& head, const MarkedImages& data, PixelReader& reader);

}  // namespace svmtool
