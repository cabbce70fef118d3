#include "data/regions/marked_images.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "base/phrases.hpp"
#include "data/groups.hpp"
#include "data/regions/class_names.hpp"
#include "data/regions/survey.hpp"
#include "geo/shapes.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

constexpr ClassId kDropped = UINT32_MAX;

/// `labels` has the new label of each of the marking's classes.
void take_runs(const Marking& marking, std::span<const ClassId> labels, MarkedImage& image) {
  image.runs.reserve(marking.runs.size());
  for (const Run& run : marking.runs)
    image.runs.push_back({run.y, run.first, run.end, labels[marking.class_of[run.region]], run.region});
  std::ranges::sort(image.runs, {}, [](const MarkedRun& run) { return std::pair(run.y, run.first); });
}

/// Each region becomes a dot at its centre of mass.
void take_dots(const Marking& marking, std::span<const ClassId> labels, MarkedImage& image) {
  std::vector<cv::Point3d> sums(marking.class_of.size());
  for (const Run& run : marking.runs)
    sums[run.region] += cv::Point3d((run.first + run.end - 1) / 2.0, run.y, 1) * run.length();
  for (std::size_t region = 0; region < sums.size(); ++region) {
    const cv::Point3d& sum = sums[region];
    if (sum.z > 0) image.dots.push_back({cv::Point2d(sum.x, sum.y) / sum.z, labels[marking.class_of[region]]});
  }
  image.cover_with_dots();
}

/// Whether the values of dots tell no kinds apart: there is just one, or each object of an image has its own number.
bool are_of_one_kind(const MarkedImages& data, std::size_t values) {
  constexpr std::size_t kMinNumbered = 5;
  const auto are_distinct = [](const MarkedImage& image) {
    std::set<ClassId> met;
    return std::ranges::all_of(image.dots, [&](const Dot& dot) { return met.insert(dot.label).second; });
  };
  const auto has_several = [](const MarkedImage& image) { return image.dots.size() >= kMinNumbered; };
  return values == 1 ||
         (std::ranges::all_of(data.images, are_distinct) && std::ranges::any_of(data.images, has_several));
}

/// Gives the marks their final classes. `spellings` are the labels as the masks have them, in the order of meeting.
void name_marks(std::span<const std::string> spellings, const MaskSurvey& survey, const ReadOptions& options,
                MarkedImages& data) {
  const std::string& background = options.regions.background;
  const ClassNames given =
      survey.has_rasters ? read_class_names(options.regions.masks, options.encoding) : ClassNames();
  const Indices totals = data.totals();
  const std::size_t present = totals.size() - std::ranges::count(totals, 0);
  const bool is_one_kind = data.are_dots && survey.has_rasters && given.empty() && are_of_one_kind(data, present);
  std::vector<std::string> names(spellings.size());
  std::map<std::string, std::uint16_t> values;
  for (std::size_t c = 0; c < spellings.size(); ++c) {
    if (totals[c] == 0 || spellings[c] == survey.void_value) continue;
    const std::uint16_t value = value_named(spellings[c]);
    names[c] = is_one_kind ? kUnnamedKind : value > 0 && given.contains(value) ? given.at(value) : spellings[c];
    values.emplace(names[c], value);
  }
  const bool are_numbers =
      std::ranges::all_of(values, [&](const auto& entry) { return entry.second > 0 || entry.first == background; });
  data.classes = {.background = background};
  std::uint16_t position = 0;
  for (const auto& [name, value] : values) {
    data.classes.names.push_back(name);
    data.classes.values.push_back(name == background ? 0 : are_numbers ? value : ++position);
  }

  std::vector<ClassId> labels;
  labels.reserve(names.size());
  for (const std::string& name : names)
    labels.push_back(name.empty() ? kDropped : static_cast<ClassId>(std::distance(values.begin(), values.find(name))));
  for (MarkedImage& image : data.images) {
    for (Dot& dot : image.dots) dot.label = labels[dot.label];
    if (data.are_dots) continue;
    for (MarkedRun& run : image.runs) {
      run.label = labels[run.label];
      run.region = survey.region_of(run.region);
    }
    std::erase_if(image.runs, [](const MarkedRun& run) { return run.label == kDropped; });
  }
}

/// Drops the images without marks. Under one file of dots for all images, an image without a dot may not have been
/// looked at. An image whose own mask has no dots stays.
void drop_unmarked(MarkedImages& data, Observer& observer) {
  std::vector<std::string> dropped;
  std::erase_if(data.images, [&](const MarkedImage& image) {
    const bool is_unmarked = data.are_dots ? data.is_shared && image.dots.empty() : image.runs.empty();
    if (is_unmarked) dropped.push_back(image.sample.name());
    return is_unmarked;
  });
  if (data.are_dots && !dropped.empty())
    observer.warning(
        {fmt::format("left out {} without a dot: {}", count_of(dropped.size(), "picture"), list_some(dropped))});
}

void group_images(MarkedImages& data, const ReadOptions& options, Account& account) {
  std::vector<Sample> samples(data.images.size());
  std::ranges::transform(data.images, samples.begin(), &MarkedImage::sample);
  settle_groups(samples, options, /*for_model=*/true, account);
  for (std::size_t i = 0; i < samples.size(); ++i) data.images[i].sample = samples[i];
}

void tell_marks(std::span<const std::string> paths, const MarkedImages& data, Account& account) {
  const Indices totals = data.totals();
  std::vector<std::string> sizes;
  for (std::size_t c = 0; c < totals.size(); ++c)
    sizes.push_back(fmt::format("{} in {}", totals[c], in_quotes(data.classes.names[c])));
  std::vector<std::string> facts = account.take_facts({}, "", /*labelled=*/false);
  facts.front() = fmt::format("{}, with {}: {}", count_of(data.images.size(), "image"),
                              data.are_dots ? "dots" : "marked pixels", sizes.empty() ? "none" : list_some(sizes));
  account.observer().note(list_some(paths) + ": " + join(facts, "; "));
}

}  // namespace

std::span<const Dot> dots_in_rows(std::span<const Dot> dots, int top, int bottom) {
  const auto row = [](const Dot& dot) { return dot.pixel.y; };
  return {std::ranges::lower_bound(dots, top, {}, row), std::ranges::lower_bound(dots, bottom, {}, row)};
}

const MarkedRun* MarkedImage::run_at(cv::Point pixel) const {
  const auto run = std::ranges::upper_bound(runs, std::pair(pixel.y, pixel.x), {},
                                            [](const MarkedRun& one) { return std::pair(one.y, one.end); });
  return run != runs.end() && run->y == pixel.y && run->first <= pixel.x ? &*run : nullptr;
}

void MarkedImage::cover_with_dots() {
  runs.clear();
  for (int y = 0; y < size.height; ++y) runs.push_back({y, 0, size.width});
  std::ranges::stable_sort(dots, {}, [](const Dot& dot) { return std::pair(dot.pixel.y, dot.pixel.x); });
}

Indices MarkedImages::totals() const {
  Indices sums(classes.names.size());
  for (const MarkedImage& image : images) {
    for (const Dot& dot : image.dots) ++sums[dot.label];
    if (are_dots) continue;
    for (const MarkedRun& run : image.runs) sums[run.label] += run.length();
  }
  return sums;
}

std::size_t MarkedImages::bytes() const {
  std::size_t sum = 0;
  for (const MarkedImage& image : images)
    sum += image.runs.size() * sizeof(MarkedRun) + image.dots.size() * sizeof(Dot);
  return sum;
}

MarkedImages read_marked_images(std::span<const std::string> paths, const ReadOptions& options, Observer& observer) {
  if (paths.empty() || options.regions.masks.empty())
    throw UsageError("pixels are learned from images and their `masks`");
  Account account(observer);
  MarkedImages data{.are_dots = options.regions.dots};
  std::map<std::string, ClassId> met;
  std::size_t held = options.memory.held;
  const MaskSurvey survey =
      survey_masks(paths, options, account, [&](const MarkedFrame& frame, const Marking& marking) {
        std::vector<ClassId> labels;
        for (const std::string& name : marking.classes) {
          const auto [entry, is_new] = met.emplace(name, met.size());
          if (is_new) data.classes.names.push_back(name);
          labels.push_back(entry->second);
        }
        data.is_shared = frame.is_shared;
        MarkedImage image{{.path = frame.path, .frame = frame.frame, .content = frame.identity + frame.frame},
                          frame.size};
        data.are_dots ? take_dots(marking, labels, image) : take_runs(marking, labels, image);
        // What does not fit is still counted, so that the refusal names the whole amount.
        held += image.runs.size() * sizeof(MarkedRun);
        if (held <= options.memory.bytes) data.images.push_back(std::move(image));
      });
  require_memory("holding the masks", held, options.memory.bytes, 3 * held);
  data.skipped = survey.skipped;
  name_marks(std::vector(data.classes.names), survey, options, data);
  if (data.classes.names.size() > kMaxPixelClasses) {
    throw Error(fmt::format("the masks have {} classes, and the limit for pixels is {}", data.classes.names.size(),
                            kMaxPixelClasses),
                "join some classes");
  }
  drop_unmarked(data, observer);
  group_images(data, options, account);
  tell_marks(paths, data, account);
  return data;
}

}  // namespace svmtool
