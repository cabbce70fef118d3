#pragma once

#include "svmtool/image/decode_options.hpp"
#include "svmtool/image/raster.hpp"

namespace svmtool {

/// The scale of samples that use the whole of an OpenCV `depth`; unset for CV_8U.
std::optional<DeepScale> scale_of_depth(int depth);

/// Turns deep samples into 8-bit levels with straight alpha, and returns their extremes. An 8-bit raster is left alone.
///
///   level = round(255 (sample - low) / (high - low)), clipped to 0 ... 255, and 0 for NaN.
///
/// The extremes leave out NaN, infinities, and colours that are hidden by being wholly transparent.
IntensityRanges convert_to_levels(Raster& raster, const IntensityRanges& ranges);

}  // namespace svmtool
