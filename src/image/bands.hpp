#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string_view>

#include "image/options.hpp"
#include "image/raster.hpp"
#include "svmtool/image.hpp"
#include "svmtool/observer.hpp"

// Images with other bands than red, green and blue, or with no-data pixels.
namespace svmtool {

/// Throws an Error if a row of `width` pixels with so many `bands` is past the limits.
void require_few_bands(int bands, int width);

/// Throws an Error if the XML that describes a TIFF's bands or planes is past the limit.
void require_moderate_description(std::string_view xml);

/// Gives each pixel of `to` the values of its `bands` in `order`, counted from 0. A negative number leaves that value
/// as it is. Both matrices are continuous, and have the same depth and number of pixels.
void copy_bands(const cv::Mat& bands, std::span<const int> order, cv::Mat& to);

/// Keeps only the bands in `order`, counted from 0, with their meanings. The colours do not change.
void select_bands(Raster& raster, std::span<const int> order);

/// Whether the band that a TIFF marks as alpha looks like a measurement. Real transparency is mostly all or nothing.
bool has_doubtful_alpha(const Raster& raster);

/// Orders the bands of a raster by the names in `options`, applies their scales and offsets, takes the colours from the
/// bands that `options` pick, and fills in `layers`. Bands that are to be kept become floats, with NaN as the first
/// value of each no-data pixel. Otherwise they are dropped.
void arrange_bands(Raster& raster, const DecodeOptions& options);

/// Whether nothing was measured at `pixel` of a raster whose bands are arranged.
bool is_no_data(const Raster& raster, cv::Point pixel);

/// Combines the layers of two files for a warning: the most unused bands, and the most unread pages.
Layers most_unused(const Layers& a, const Layers& b);

/// Warns of the bands and pages that `options` left unused.
void warn_of_unused(const Layers& layers, const DecodeOptions& options, Observer& observer);

/// A mask of the pixels at which nothing was measured. `values` has one channel, with `step` values for each pixel, of
/// which the first `count` are looked at.
cv::Mat find_no_data(const cv::Mat& values, int step, int count, double no_data);

/// Replaces the `missing` pixels by short runs of measured ones, taken evenly from the whole image, so that its range
/// and statistics are those of the measured pixels. Throws if there are none. Both matrices must be continuous.
void fill_no_data(cv::Mat& samples, const cv::Mat& missing);

}  // namespace svmtool
