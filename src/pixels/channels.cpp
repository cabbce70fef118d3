#include "pixels/channels.hpp"

#include <fmt/format.h>

#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "image/colour.hpp"
#include "nn/linear.hpp"
#include "pixels/filters.hpp"
#include "pixels/stored_floats.hpp"

namespace svmtool {
namespace {

constexpr int kMaxChannels = 32;

bool has_plain_colours(const Raster& raster) {
  return !raster.deep && raster.layers.scaled == 0 && (raster.layers.bands == 1 || raster.layers.bands == 3);
}

/// The levels of a raster that `has_plain_colours`, as RGB floats.
cv::Mat rgb_levels(const Raster& raster) {
  cv::Mat levels = raster.bands.reshape(raster.layers.bands).clone();
  cv::patchNaNs(levels, 128);
  if (raster.inverted) levels = cv::Scalar::all(255) - levels;
  if (levels.channels() == 1) cv::cvtColor(levels, levels, cv::COLOR_GRAY2RGB);
  return levels;
}

/// A row for each pixel, with its Lab or its bands.
Plane values_of(const Raster& raster, bool is_colour) {
  const auto pixels = static_cast<int>(raster.samples.total());
  if (!is_colour) return raster.bands.reshape(1, pixels);
  return convert_lab(rgb_levels(raster) / 255, cv::COLOR_RGB2Lab).reshape(1, pixels);
}

/// A plane for each row of `weights` x (values - means).
std::vector<Plane> project(const Plane& values, const Matrix<float>& weights, std::span<const float> means,
                           const Raster& raster) {
  std::vector<float> bias(weights.rows());
  for (std::size_t c = 0; c < bias.size(); ++c) {
    for (std::size_t b = 0; b < means.size(); ++b) bias[c] -= weights(c, b) * means[b];
  }
  const Linear map(best_arithmetic(), weights.values(), bias, Precision::Float);
  const cv::Size size = raster.samples.size();
  const auto width = static_cast<std::size_t>(size.width);
  std::vector<Plane> planes(bias.size());
  for (Plane& plane : planes) plane.create(size);
  Matrix<float> row(width, aligned(bias.size()));
  for (int y = 0; y < size.height; ++y) {
    map.apply({values[y * size.width], width, means.size(), means.size()}, row.view());
    for (std::size_t c = 0; c < planes.size(); ++c) {
      float* out = planes[c][y];
      // A stray value must not reach far through the filters. NaN becomes 0.
      for (std::size_t x = 0; x < width; ++x) out[x] = std::isnan(row(x, c)) ? 0 : std::clamp(row(x, c), -1e3F, 1e3F);
    }
  }
  return planes;
}

/// A row for each of a few thousand measured pixels.
cv::Mat_<double> sample_values(std::span<const Raster> windows, bool is_colour) {
  constexpr int kPixels = 16'000;
  Plane rows;
  for (const Raster& window : windows) {
    const Plane values = values_of(window, is_colour);
    const cv::Mat missing = missing_pixels(window);
    const int step = (values.rows * static_cast<int>(windows.size()) / kPixels) | 1;
    for (int i = 0; i < values.rows; i += step) {
      if (missing.empty() || missing.data[i] == 0) rows.push_back(values.row(i));
    }
  }
  if (rows.empty()) throw Error("every labelled pixel is no-data in the picture");
  cv::Mat_<double> precise;
  rows.convertTo(precise, CV_64F);
  return precise;
}

/// The leading principal components of `standardised` rows, as weights of their columns that give the deviation 1.
cv::Mat_<double> principal_components(const cv::Mat_<double>& standardised) {
  constexpr int kMaxRows = 2000;
  cv::Mat_<double> some;
  for (int i = 0; i < standardised.rows; i += standardised.rows / kMaxRows + 1) some.push_back(standardised.row(i));
  const cv::PCA pca(some, cv::noArray(), cv::PCA::DATA_AS_ROW, kMaxChannels);
  cv::Mat_<double> weights;
  for (int c = 0; c < pca.eigenvectors.rows; ++c) {
    const double variance = pca.eigenvalues.at<double>(c);
    if (variance > 1e-6) weights.push_back(cv::Mat_<double>(pca.eigenvectors.row(c) / std::sqrt(variance)));
  }
  return weights;
}

}  // namespace

cv::Mat missing_pixels(const Raster& raster) {
  cv::Mat_<std::uint8_t> missing(raster.samples.size());
  const auto* values = raster.bands.ptr<float>();
  for (std::size_t i = 0; i < missing.total(); ++i)
    missing.data[i] = std::isnan(values[i * raster.layers.bands]) ? 255 : 0;
  return cv::countNonZero(missing) > 0 ? cv::Mat(missing) : cv::Mat();
}

Channels Channels::like(const Raster& raster) {
  return {has_plain_colours(raster) ? 3 : raster.layers.bands, has_plain_colours(raster), raster.deep.has_value()};
}

Channels Channels::fit(std::span<const Raster> windows, const std::optional<std::array<int, 3>>& rgb_bands) {
  Channels channels = like(windows.front());
  cv::Mat_<double> values = sample_values(windows, channels.is_colour);
  cv::Mat_<double> gains(1, channels.bands);
  cv::Mat_<double> weights;
  for (int b = 0; b < channels.bands; ++b) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::Mat column = values.col(b);
    cv::meanStdDev(column, mean, deviation);
    // The a and b of grey pixels are not quite 0, after the rounding in OpenCV's tables.
    const bool varies = deviation[0] > (channels.is_colour ? 0.2 : 1e-6 * std::abs(mean[0]) + 1e-12);
    gains(b) = varies ? 1 / deviation[0] : 0;
    column = (column - mean) * gains(b);
    channels.means.push_back(static_cast<float>(mean[0]));
    cv::Mat_<double> own(1, channels.bands, 0.0);
    own(b) = 1;
    if (varies) weights.push_back(own);
  }
  if (weights.rows > static_cast<int>(kMaxFilteredChannels)) weights = principal_components(values);
  if (weights.empty()) throw Error("the marked images are all of one flat colour");

  channels.projection = Matrix<float>(weights.rows, channels.bands);
  channels.view = Matrix<float>(3, channels.bands);
  for (int b = 0; b < channels.bands; ++b) {
    for (int c = 0; c < weights.rows; ++c) channels.projection(c, b) = static_cast<float>(weights(c, b) * gains(b));
    for (int colour = 0; colour < 3; ++colour) {
      channels.view(2 - colour, b) = !rgb_bands                       ? channels.projection(colour % weights.rows, b)
                                     : rgb_bands->at(colour) == b + 1 ? static_cast<float>(gains(b))
                                                                      : 0;
    }
  }
  return channels;
}

void Channels::require_like(const Raster& raster) const {
  if (is_colour && projection.rows() > 1 && raster.layers.bands == 1)
    throw Error("it is grey, but the training pictures are in colour", "train on grey pictures alone for these");
  if (is_colour && has_plain_colours(raster)) return;
  if (raster.layers.bands != bands && (!is_colour || raster.layers.bands != 1)) {
    throw Error(
        fmt::format("it has {}, but the training pictures have {}", count_of(raster.layers.bands, "band"), bands),
        "give a picture with the same bands, in the same order");
  }
  if (is_colour || (raster.deep.has_value() != is_deep && raster.layers.scaled == 0)) {
    throw Error(fmt::format("its values are {}, unlike those of the first training picture",
                            is_deep ? "8-bit levels" : "not 8-bit levels"),
                "save all pictures in one way");
  }
}

std::vector<Plane> Channels::planes(const Raster& raster) const {
  require_like(raster);
  std::vector<Plane> found = project(values_of(raster, is_colour), projection, means, raster);
  if (const cv::Mat missing = missing_pixels(raster); !missing.empty()) {
    for (Plane& plane : found) plane.setTo(0, missing);
  }
  return found;
}

cv::Mat Channels::picture(const Raster& raster) const {
  require_like(raster);
  cv::Mat bgr;
  if (is_colour) {
    cv::cvtColor(rgb_levels(raster), bgr, cv::COLOR_RGB2BGR);
    bgr.convertTo(bgr, CV_8U);
    return bgr;
  }
  constexpr double kLevelsPerDeviation = 45;
  cv::merge(project(values_of(raster, is_colour), view, means, raster), bgr);
  bgr.convertTo(bgr, CV_8U, kLevelsPerDeviation, 120);
  return bgr;
}

nlohmann::json Channels::write(ContainerWriter& file) const {
  put_floats("channel_means", means, file);
  put_floats("channel_projection", projection.values(), file);
  put_floats("channel_view", view.values(), file);
  return {{"bands", bands}, {"colour", is_colour}, {"deep", is_deep}, {"count", projection.rows()}};
}

Channels Channels::read(const nlohmann::json& field, const ContainerReader& file) {
  const std::size_t count = file.count(field.at("bands"), 1, kMaxBands);
  Channels channels{static_cast<int>(count),
                    field.at("colour"),
                    field.at("deep"),
                    read_floats("channel_means", count, file),
                    read_matrix("channel_projection", file.count(field.at("count"), 1, kMaxChannels), count, file),
                    read_matrix("channel_view", 3, count, file)};
  file.require(!channels.is_colour || count == 3, "its colours are not three");
  return channels;
}

}  // namespace svmtool
