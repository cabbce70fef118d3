#include "features/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "data/sample.hpp"
#include "image/intensity.hpp"
#include "io/output_file.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// Of every `step`-th sample.
IntensityRanges extremes_of(std::span<const Sample> samples, std::size_t step, DecodeOptions options,
                            Observer& observer) {
  options.max_side = 16;  // The extremes are taken before the picture is reduced, and a JPEG is then read faster.
  SampleReader reader(options);
  std::vector<IntensityRanges> seen((samples.size() + step - 1) / step);
  Progress progress(observer, "checking images", seen.size());
  parallel_for(seen.size(), [&](std::size_t i) {
    try {
      seen[i] = reader.read(samples[i * step]).seen;
    } catch (const Error&) {
      seen[i] = {};  // It is reported when it is read in earnest.
    }
    progress.advance();
  });
  return std::accumulate(seen.begin(), seen.end(), IntensityRanges(), widest);
}

}  // namespace

void protect_pictures(std::span<const Sample> samples, std::span<const std::string> outputs) {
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

void report_skipped(std::span<const Skipped> skipped, bool strict, Observer& observer) {
  for (const Skipped& file : skipped) {
    observer.warning(
        {fmt::format("skipped {}: {}", printable(file.path), printable(file.reason)), {Diagnosis::SkippedImage}});
  }
  if (!strict || skipped.empty()) return;
  throw Error(fmt::format("cannot read {}: {}", printable(skipped[0].path), printable(skipped[0].reason)),
              "repair or remove the " + count_of(skipped.size(), "file"), {Diagnosis::UnreadableImages});
}

void keep_readable(Dataset& pictures, std::span<const Reading> readings, const IntensityRanges& ranges, bool strict,
                   Observer& observer) {
  std::vector<Sample> readable;
  IntensityRanges seen;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    seen = widest(seen, readings[i].seen);
    if (const std::optional<Error>& failure = readings[i].failure) {
      pictures.skipped.push_back({pictures.samples[i].name(), failure->what(), failure->advice()});
    } else {
      readable.emplace_back(std::move(pictures.samples[i])).content = readings[i].content;
    }
  }
  pictures.samples = std::move(readable);
  warn_of_unsuited_range(seen, ranges, observer);
  report_skipped(pictures.skipped, strict, observer);
}

}  // namespace svmtool
