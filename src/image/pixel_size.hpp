#pragma once

#include <optional>
#include <string>

namespace svmtool {

/// The area of a pixel in square metres, where a microscope's file states it: in OME's, ImageJ's or Aperio's
/// description of a TIFF, or as a resolution that is finer than any printer's, since those of 72 or 300 dots an inch
/// measure nothing.
std::optional<double> stated_pixel_area(const std::string& path);

}  // namespace svmtool
