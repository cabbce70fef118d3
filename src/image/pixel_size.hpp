#pragma once

#include <optional>
#include <string>

namespace svmtool {

/// The area of a pixel in square metres, where a microscope's file states it: in OME's, ImageJ's or Aperio's
/// description of a TIFF, or as a resolution finer than any printer's. Coarser ones, such as 72 dpi, are only defaults.
std::optional<double> stated_pixel_area(const std::string& path);

}  // namespace svmtool
