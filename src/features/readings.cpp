#include "features/readings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/statistics.hpp"
#include "base/tokens.hpp"
#include "data/sample.hpp"
#include "image/band_meanings.hpp"
#include "image/bands.hpp"
#include "image/codecs/tiff_image.hpp"
#include "image/fingerprint.hpp"
#include "image/intensity.hpp"
#include "io/output_file.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// The extreme values of every `step`-th sample.
IntensityRanges extremes_of(std::span<const Sample> samples, std::size_t step, DecodeOptions options,
                            Observer& observer) {
  options.max_side = 16;  // The extremes are taken before the image is reduced, and a JPEG is then read faster.
  SampleReader reader(options);
  std::vector<IntensityRanges> seen((samples.size() + step - 1) / step);
  Progress progress(observer, "checking images", seen.size());
  parallel_for(seen.size(), [&](std::size_t i) {
    try {
      seen[i] = reader.read(samples[i * step]).seen;
    } catch (const Error&) {
      seen[i] = {};  // The error is reported when the image is extracted.
    }
    progress.advance();
  });
  return std::accumulate(seen.begin(), seen.end(), IntensityRanges(), widest);
}

}  // namespace

void ImageSurvey::add(const Reading& reading) {
  seen = widest(seen, reading.seen);
  layers = most_unused(layers, reading.layers);
}

void ImageSurvey::warn(const DecodeOptions& decoding, Observer& observer) const {
  warn_of_unsuited_range(seen, decoding.ranges, observer);
  warn_of_unused(layers, decoding, observer);
}

void protect_images(std::span<const Sample> samples, std::span<const std::string> outputs) {
  std::error_code ignored;
  for (const std::string& output : outputs) {
    if (!std::filesystem::exists(output, ignored)) continue;
    for (const Sample& sample : samples) check_not_an_input(output, sample.path);
  }
}

IntensityRanges fit_ranges(std::span<const Sample> samples, const DecodeOptions& options, Observer& observer) {
  constexpr std::size_t kProbes = 16;
  if (extremes_of(samples, samples.size() / kProbes + 1, options, observer) == IntensityRanges()) return {};
  const IntensityRanges extremes = extremes_of(samples, 1, options, observer);
  IntensityRanges ranges = rounded_up(extremes);
  for (const auto kind : {&IntensityRanges::integer, &IntensityRanges::floating}) {
    const std::optional<IntensityRange>& used = extremes.*kind;
    std::optional<IntensityRange>& range = ranges.*kind;
    if (!used || !range || used->low == used->high) continue;
    // A defect is often darker or brighter than anything good, and must not be clipped to look like it.
    const double margin = used->high - used->low;
    range = {std::max(range->low, used->low - margin), std::min(range->high, used->high + margin)};
  }
  return ranges;
}

Layers usual_layers(std::span<const Sample> samples, DecodeOptions options) {
  constexpr std::size_t kProbes = 9;
  options.max_side = 16;
  SampleReader reader(options);
  std::vector<Layers> found;
  std::optional<Error> failure;
  for (std::size_t i = 0; i < samples.size(); i += found.empty() ? 1 : samples.size() / kProbes + 1) {
    try {
      found.push_back(naming_file(samples[i].name(), [&] { return reader.read(samples[i]).layers; }));
    } catch (const Error& error) {
      if (!failure || failure->diagnosis().kind == Diagnosis::NoData) failure = error;
    }
  }
  if (found.empty()) throw Error(failure.value_or(Error("there are no pictures whose bands could be counted")));
  return std::ranges::max(
      found, {}, [&](const Layers& layers) { return std::ranges::count(found, layers.bands, &Layers::bands); });
}

int side_for_tuning(std::span<const Sample> samples, const DecodeOptions& options, const NetworkShape& shape) {
  constexpr std::size_t kProbes = 31;
  const std::size_t step = samples.size() / kProbes + 1;
  SampleReader reader(options);
  std::vector<double> sides;
  for (std::size_t i = 0; i < samples.size(); i += step) {
    try {
      sides.push_back(std::sqrt(reader.read(samples[i]).pixels.size().area()));
    } catch (const Error&) {
      sides.push_back(options.max_side);  // The error is reported when the image is extracted.
    }
  }
  const auto patch = static_cast<int>(shape.patch);
  return patch * std::clamp(cvRound(median(sides) / patch), kUsualPatches * 2 / 3, kUsualPatches);
}

NamedBands usual_named_bands(std::span<const Sample> samples, const DecodeOptions& options) {
  constexpr std::size_t kProbes = 9;
  NamedBands usual;
  for (std::size_t i = 0; i < samples.size(); i += samples.size() / kProbes + 1) {
    if (samples[i].pixels) continue;
    const NamedBands bands = read_named_bands(samples[i].path, options);
    if (usual.names.empty() && named_part(bands.names).size() > 1) usual = bands;
    if (usual.colours == 1 && usual.names.size() >= 3 && bands.colours == 3) usual.colours = 3;
  }
  return usual;
}

void require_suitable(const Reading& reading, const ExtractorSettings& settings) {
  const Layers& layers = reading.layers;
  if (settings.bands > 0 && layers.bands != settings.bands) {
    throw Error(
        fmt::format("it has {}, but the training pictures have {}", count_of(layers.bands, "band"), settings.bands),
        "give a picture with the same bands, in the same order");
  }
  if (settings.tile == 1 && reading.size != cv::Size(1, 1)) {
    throw Error(fmt::format(
        "it has {}x{} pixels, and the model classifies single ones: draw a map of it, or score it with `masks`",
        reading.size.width, reading.size.height));
  }
}

void report_skipped(std::span<const Skipped> skipped, bool strict, Observer& observer) {
  constexpr std::size_t kMaxNamed = 20;
  constexpr std::size_t kExamples = 3;
  for (const Skipped& file : skipped.size() > kMaxNamed ? skipped.first(kExamples) : skipped) {
    observer.warning(
        {fmt::format("skipped {}: {}", printable(file.path), printable(file.reason)), {Diagnosis::SkippedImage}});
  }
  if (skipped.size() > kMaxNamed) {
    std::map<std::string_view, std::size_t> reasons;
    for (const Skipped& file : skipped) ++reasons[file.reason];
    const auto& [reason, count] =
        *std::ranges::max_element(reasons, {}, [](const auto& entry) { return entry.second; });
    const bool are_absent = lower_case(reason).find("no such file") != std::string::npos;
    observer.warning(
        {fmt::format("skipped {} in all, {} of them for this reason: {}{}", count_of(skipped.size(), "file"), count,
                     printable(reason), are_absent ? "; if they are in another folder, name it with `images`" : ""),
         {Diagnosis::SkippedImage}});
  }
  if (!strict || skipped.empty()) return;
  throw Error(fmt::format("cannot read {}: {}", printable(skipped[0].path), printable(skipped[0].reason)),
              "repair or remove the " + count_of(skipped.size(), "file"), {Diagnosis::UnreadableImages});
}

void require_use_of_options(const FeatureOptions& asked, const FeatureSpace& space) {
  if (asked.bins && std::ranges::count(space.blocks, "rgb", &Block::name) == 0) {
    throw UsageError(fmt::format("`bins` belongs to rgb, which the features {} do not have", in_quotes(space.name)),
                     "leave it out, or add +rgb to `features`");
  }
  if (network_of(space) != nullptr || !(asked.network || asked.network_side || asked.precision)) return;
  throw UsageError(
      fmt::format("the features {} use no network, so `network`, `network_side` and `precision` do not apply",
                  in_quotes(space.name)),
      "leave those out, or use `features` deep");
}

void require_room_for_all(std::span<const Sample> samples, std::span<const Reading> readings) {
  const auto needs = [](const Reading& reading) { return reading.failure ? reading.failure->diagnosis().bytes : 0; };
  const auto largest = std::ranges::max_element(readings, {}, needs);
  if (largest == readings.end() || needs(*largest) == 0) return;
  naming_file(samples[largest - readings.begin()].name(), [&] { throw Error(*largest->failure); });
}

void add_missing_fingerprints(std::span<Sample> samples, const DecodeOptions& options, Observer& observer) {
  Indices missing = all_indices(samples.size());
  std::erase_if(missing, [&](std::size_t i) { return samples[i].fingerprint || samples[i].point; });
  if (missing.empty()) return;
  SampleReader reader(options);
  Progress progress(observer, "making fingerprints", missing.size());
  parallel_for(missing.size(), [&](std::size_t m) {
    Sample& sample = samples[missing[m]];
    try {
      const Image image = reader.read(sample);
      if (pixel_hash(image) == sample.content) sample.fingerprint = fingerprint_of(image.pixels);
    } catch (const Error&) {
      sample.fingerprint.reset();  // A feature file can outlive its images.
    }
    progress.advance();
  });
  const std::size_t gone = std::ranges::count_if(missing, [&](std::size_t i) { return !samples[i].fingerprint; });
  if (gone == 0) return;
  observer.warning({fmt::format(
      "the file has no fingerprints of {} that can no longer be read, so only exact copies of those are recognised",
      count_of(gone, "image"))});
}

void keep_readable(Dataset& images, std::span<const Reading> readings, const DecodeOptions& decoding, bool strict,
                   Observer& observer) {
  require_room_for_all(images.samples, readings);
  std::vector<Sample> readable;
  ImageSurvey survey;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    survey.add(readings[i]);
    if (const std::optional<Error>& failure = readings[i].failure) {
      images.skipped.push_back({images.samples[i].name(), failure->what(), failure->advice()});
    } else {
      readable.emplace_back(std::move(images.samples[i])).content = readings[i].content;
      readable.back().fingerprint = readings[i].fingerprint;
    }
  }
  images.samples = std::move(readable);
  survey.warn(decoding, observer);
  report_skipped(images.skipped, strict, observer);
}

}  // namespace svmtool
