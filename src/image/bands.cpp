#include "image/bands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <numeric>
#include <opencv2/core.hpp>
#include <span>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "image/band_meanings.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

cv::Mat alpha_of(const Raster& raster) {
  cv::Mat alpha;
  cv::extractChannel(raster.samples, alpha, raster.samples.channels() - 1);
  alpha.convertTo(alpha, CV_32F, 1 / (raster.deep ? raster.deep->full.high : 255));
  return alpha;
}

/// Takes real transparency out of a TIFF's bands.
void drop_alpha_band(Raster& raster) {
  std::vector<int> others(raster.layers.bands);
  std::iota(others.begin(), others.end(), 0);
  std::erase(others, std::exchange(raster.alpha_band, -1));
  --raster.layers.coloured;
  select_bands(raster, others);
}

cv::Mat either(const cv::Mat& a, const cv::Mat& b) { return a.empty() ? b : b.empty() ? a : cv::Mat(a | b); }

/// The colour channels as bands: grey alone, or red, green and blue.
cv::Mat bands_of_colours(const Raster& raster) {
  const int count = raster.colour_channels();
  cv::Mat bands(raster.samples.size(), CV_MAKETYPE(raster.samples.depth(), count));
  cv::mixChannels(raster.samples, bands, count == 1 ? std::vector{0, 0} : std::vector{2, 0, 1, 1, 0, 2});
  return bands.reshape(1);
}

/// Replaces the colours by the bands `rgb`, counted from 1. A 0 leaves that colour black.
void pick_colours(Raster& raster, const std::array<int, 3>& rgb) {
  const int count = raster.layers.bands;
  if (std::ranges::max(rgb) > count) {
    throw Error(
        fmt::format("it has {}, but `rgb_bands` names band {}", count_of(count, "band"), std::ranges::max(rgb)));
  }
  raster.samples = cv::Mat(raster.samples.size(), CV_MAKETYPE(raster.bands.depth(), 3), cv::Scalar());
  copy_bands(raster.bands, std::array{rgb[2] - 1, rgb[1] - 1, rgb[0] - 1}, raster.samples);
  raster.premultiplied = raster.inverted = false;
  if (raster.no_data) raster.missing = find_no_data(raster.samples.reshape(1), 3, 3, *raster.no_data);
  raster.layers.coloured = std::min(3, count);
  raster.layers.doubtful_alpha = 0;
}

/// Whether a pixel lies in the collar, the empty margin around a scene. An alpha of 0 is not enough, since that band
/// may really be near infrared, so the other bands must be pure black or white too.
bool is_collar(std::span<const float> pixel, int alpha_band, float full) {
  const auto is_plain = [&](float value) { return value == 0 || value == full; };
  return alpha_band >= 0 && pixel[alpha_band] == 0 && std::ranges::all_of(pixel, is_plain);
}

cv::Mat as_measurements(const Raster& raster, const cv::Mat& missing) {
  const int count = raster.layers.bands;
  const auto full = static_cast<float>(raster.deep ? raster.deep->full.high : 255);
  const auto is_measured = [](float value) { return std::abs(value) <= kMaxFeatureMagnitude; };
  cv::Mat values;
  raster.bands.convertTo(values, CV_32F);
  for (std::size_t i = 0; i < raster.samples.total(); ++i) {
    const std::span pixel(values.ptr<float>() + i * count, count);
    const bool is_hidden = (!missing.empty() && missing.data[i] != 0) || is_collar(pixel, raster.alpha_band, full);
    for (int b = 0; raster.layers.scaled != 0 && b < count; ++b)
      pixel[b] = cv::saturate_cast<float>(pixel[b] * (*raster.meanings)[b].scale + (*raster.meanings)[b].offset);
    if (is_hidden || !std::ranges::all_of(pixel, is_measured)) pixel[0] = std::numeric_limits<float>::quiet_NaN();
  }
  return values;
}

/// Puts the bands in the training order, and notes whether their scales and offsets apply.
void follow_meanings(Raster& raster, const DecodeOptions& options) {
  if (!options.follows_metadata || options.keep == Keep::Codes) raster.meanings.reset();
  order_bands(raster, options.named_bands);
  raster.layers.scaled = has_units(raster) && (raster.deep || options.keep == Keep::Bands) ? 1 : 0;
}

}  // namespace

void require_moderate_description(std::string_view xml) {
  constexpr std::size_t kMaxMebibytes = 64;
  if (xml.size() > kMaxMebibytes << 20U)
    throw Error(fmt::format("its XML metadata are longer than the limit of {} MiB", kMaxMebibytes));
}

void require_few_bands(int bands, int width) {
  if (bands > kMaxBands) throw Error(fmt::format("too many bands: the limit is {}", kMaxBands));
  if (std::int64_t{bands} * width > INT_MAX)
    throw Error("the picture is too wide for so many bands", "cut it into pieces");
}

void copy_bands(const cv::Mat& bands, std::span<const int> order, cv::Mat& to) {
  const std::size_t bytes = bands.elemSize();
  const std::size_t pixels = to.total() * to.channels() / order.size();
  const std::size_t pixel_bytes = bands.total() / pixels * bytes;
  std::vector<std::pair<int, std::size_t>> runs;  // Consecutive bands are copied at once: the first, and their bytes.
  for (std::size_t b = 0; b < order.size(); ++b) {
    if (b == 0 || order[b - 1] < 0 || order[b] != order[b - 1] + 1) runs.emplace_back(order[b], 0);
    runs.back().second += bytes;
  }
  std::uint8_t* out = to.data;
  for (const std::uint8_t* pixel = bands.data; pixel < bands.dataend; pixel += pixel_bytes) {
    for (const auto& [first, length] : runs) {
      if (first >= 0) std::memcpy(out, pixel + first * bytes, length);
      out += length;
    }
  }
}

void select_bands(Raster& raster, std::span<const int> order) {
  const auto count = static_cast<int>(order.size());
  raster.layers.bands = count;
  raster.layers.coloured = std::min(raster.layers.coloured, count);
  if (raster.meanings) {
    BandMeanings meanings(count);
    std::ranges::transform(order, meanings.begin(), [&](int band) { return (*raster.meanings)[band]; });
    raster.meanings = std::make_shared<const BandMeanings>(std::move(meanings));
  }
  if (raster.bands.empty()) return;
  cv::Mat selected(raster.bands.rows, raster.samples.cols * count, raster.bands.type());
  copy_bands(raster.bands, order, selected);
  raster.bands = selected;
}

bool has_doubtful_alpha(const Raster& raster) {
  if (raster.alpha_band < 0 || !raster.has_alpha()) return false;
  const cv::Mat alpha = alpha_of(raster);
  return 2 * static_cast<std::int64_t>(cv::countNonZero((alpha > 0) & (alpha < 0.999))) > cv::countNonZero(alpha > 0);
}

void arrange_bands(Raster& raster, const DecodeOptions& options) {
  const bool is_stack = raster.layers.pages_read > 1;
  if (raster.layers.bands == 0) raster.layers.bands = raster.layers.coloured = raster.colour_channels();
  follow_meanings(raster, options);
  const bool is_doubtful = raster.alpha_is_band ? *raster.alpha_is_band : has_doubtful_alpha(raster);
  if (raster.alpha_band >= 0 && raster.has_alpha() && !is_doubtful && options.keep != Keep::Codes)
    drop_alpha_band(raster);
  if (options.keep == Keep::Colours && !options.rgb_bands && !is_stack) {
    if (is_doubtful) raster.layers.doubtful_alpha = raster.alpha_band + 1;
    raster.bands.release();
    scale_colours(raster, {1, 2, 3});
    return;
  }
  if (raster.bands.empty()) {
    raster.bands = bands_of_colours(raster);
    raster.layers.bands = raster.layers.coloured = raster.colour_channels();
    raster.alpha_band = -1;
    raster.no_data.reset();
  }
  const cv::Mat clear =
      raster.has_alpha() && raster.alpha_band < 0 && !is_stack ? cv::Mat(alpha_of(raster) == 0) : cv::Mat();
  const int count = raster.layers.bands;
  const cv::Mat missing = raster.no_data && options.keep != Keep::Colours
                              ? find_no_data(raster.bands, count, count, *raster.no_data)
                              : raster.missing;
  const std::array rgb = options.rgb_bands.value_or(std::array{1, 2, count > 2 ? 3 : 0});
  if (options.rgb_bands || is_stack) {
    pick_colours(raster, rgb);
    raster.missing = either(raster.missing, clear);
  }
  raster.bands = options.keep == Keep::Colours ? cv::Mat() : as_measurements(raster, either(missing, clear));
  scale_colours(raster, rgb);
}

bool is_no_data(const Raster& raster, cv::Point pixel) {
  if (!raster.bands.empty()) return std::isnan(raster.bands.at<float>(pixel.y, pixel.x * raster.layers.bands));
  if (!raster.missing.empty() && raster.missing.at<std::uint8_t>(pixel) != 0) return true;
  if (!raster.has_alpha()) return false;
  return alpha_of({.samples = raster.samples({pixel, cv::Size(1, 1)}), .deep = raster.deep}).at<float>(0) == 0;
}

Layers most_unused(const Layers& a, const Layers& b) {
  Layers worst = b.bands - b.coloured > a.bands - a.coloured || a.bands == 0 ? b : a;
  const Layers& paged = b.pages - b.pages_read > a.pages - a.pages_read ? b : a;
  worst.doubtful_alpha = std::max(a.doubtful_alpha, b.doubtful_alpha);
  worst.pages = paged.pages;
  worst.pages_read = paged.pages_read;
  return worst;
}

void warn_of_unused(const Layers& layers, const DecodeOptions& options, Observer& observer) {
  constexpr const char* kAdvice = "train with `features` bands to use all, or pick three with `rgb_bands`";
  const auto first = [](int count) {
    return count == 1 ? std::string("the first is") : fmt::format("the first {} are", count);
  };
  if (layers.pages > layers.pages_read) {
    observer.warning({fmt::format("some images have {}{} pages, and only {} read{}",
                                  layers.pages > kMaxBands ? "over " : "", std::min(layers.pages, kMaxBands),
                                  layers.pages_read > 1 ? fmt::format("{} channels are", layers.pages_read) : first(1),
                                  layers.pages_read > 1 ? "" : "; if they are channels, train with `pages` channels")});
  }
  if (options.keep != Keep::Colours) return;
  if (layers.bands > layers.coloured && options.rgb_bands) {
    observer.note(fmt::format("of {} bands, only {} are used", layers.bands, fmt::join(*options.rgb_bands, ",")));
  } else if (layers.bands > layers.coloured) {
    observer.warning({fmt::format("some images have {} bands, and only {} used; {}", layers.bands,
                                  first(layers.coloured), kAdvice)});
  } else if (layers.doubtful_alpha > 0) {
    observer.warning({fmt::format(
        "band {} of some images is marked as transparency, and used as that, but it looks like a measurement; {}",
        layers.doubtful_alpha, kAdvice)});
  }
}

cv::Mat find_no_data(const cv::Mat& values, int step, int count, double no_data) {
  if (values.depth() == CV_32F) no_data = static_cast<float>(no_data);
  const auto is_no_data = [&](double value) { return value == no_data || (std::isnan(value) && std::isnan(no_data)); };
  // A real colour may well have 0 or 255 in one band, but not -9999.
  const int least = no_data == 0 || values.depth() == CV_8U ? count : 1;
  cv::Mat_<std::uint8_t> missing(values.rows, values.cols / step);
  cv::Mat row;
  for (int y = 0; y < missing.rows; ++y) {
    values.row(y).convertTo(row, CV_64F);
    for (int x = 0; x < missing.cols; ++x)
      missing(y, x) =
          std::ranges::count_if(std::span(row.ptr<double>(0, x * step), count), is_no_data) >= least ? 255 : 0;
  }
  return missing;
}

void fill_no_data(cv::Mat& samples, const cv::Mat& missing_pixels) {
  constexpr std::size_t kRun = 16;
  const std::span missing(missing_pixels.data, missing_pixels.total());
  const std::size_t holes = missing.size() - std::ranges::count(missing, 0);
  if (holes == missing.size()) throw Error("every pixel is no-data", "", {Diagnosis::NoData});
  if (holes == 0) return;

  // With few holes, measured pixels are skipped between runs. With many, the measured pixels are used repeatedly.
  const std::size_t gap = std::max(kRun, kRun * (missing.size() - holes) / holes) - kRun;
  const std::size_t bytes = samples.elemSize();
  std::vector<std::uint32_t> pool;
  pool.reserve(missing.size() - holes);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    if (missing[i] == 0) pool.push_back(static_cast<std::uint32_t>(i));
  }
  for (std::size_t i = 0, filled = 0; i < missing.size(); ++i) {
    if (missing[i] == 0) continue;
    std::memcpy(samples.data + i * bytes, samples.data + pool[(filled + filled / kRun * gap) % pool.size()] * bytes,
                bytes);
    ++filled;
  }
}

}  // namespace svmtool
