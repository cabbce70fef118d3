#include "data/regions/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <system_error>
#include <utility>

#include "base/memory.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/readers/readers.hpp"
#include "data/regions/mask_readers.hpp"
#include "data/regions/parts.hpp"
#include "data/regions/planes.hpp"
#include "data/regions/unmarked.hpp"
#include "image/format.hpp"
#include "image/scene.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

void validate(const ReadOptions& options) {
  if (options.targets.value_or(TargetKind::Class) != TargetKind::Class)
    throw UsageError("`masks` mark classes, so that `task` does not apply");
  if (!options.ignore_columns.empty() || !options.keep_columns.empty() ||
      !(options.labels_file + options.images + options.worksheet + options.path_column + options.group_column).empty())
    throw UsageError("with `masks`, the options for tables do not apply, apart from `label_column`");
  if (options.regions.dots && !options.regions.background.empty())
    throw UsageError("`background` does not apply to dots, around which all is background");
}

bool is_image_or_folder(const std::string& path) {
  return naming_file(path, [&] {
    return fs::is_directory(path) || has_image_signature(InputFile(path).read_up_to(0, kSignatureBytes));
  });
}

std::vector<Sample> list_input_images(std::span<const std::string> paths, Observer& observer) {
  std::vector<Sample> images;
  for (const std::string& path : paths) {
    if (!is_image_or_folder(path)) {
      throw Error(printable(path) + ": with `masks`, the data must be pictures or folders of them",
                  "other rasters can be made GeoTIFFs with gdal_translate");
    }
    std::ranges::move(fs::is_directory(path) ? list_images(path, observer).samples : std::vector{Sample{path}},
                      std::back_inserter(images));
  }
  return images;
}

Masks open_masks(std::vector<Sample>& images, const ReadOptions& options, Account& account) {
  const std::string& path = options.regions.masks;
  if (extension_of(path) == ".gdb") return read_polygons(options, account);
  std::optional<Masks> masks =
      is_image_or_folder(path) ? read_label_rasters(images, options, account) : read_coco(images, options);
  if (masks && !(options.label_column + options.regions.layer).empty())
    throw UsageError("`label_column` and `layer` go only with masks that are polygons or points");
  if (!masks) masks = read_shape_files(images, options, account);
  return masks ? *masks : read_polygons(options, account);
}

/// Whether `label` is among `ignored`, as text in any case or as a number.
bool is_ignored_label(const std::string& label, std::span<const std::string> ignored) {
  const std::optional<double> number = parse_number(label);
  return std::ranges::any_of(ignored, [&](const std::string& other) {
    return lower_case(other) == lower_case(label) || (number && number == parse_number(other));
  });
}

/// The value that stands for "void" among those of label rasters, or nothing. That is the highest that their pixels
/// can hold, beside classes that are counted up from 1. Beside 128, or alone, 255 is a shade like any other.
std::optional<std::string> void_value(const std::set<std::string>& values) {
  constexpr double kLowNumber = 40;  // A few masks may show only some classes of a longer list.
  const std::string highest = values.contains("65535") ? "65535" : "255";
  const auto is_counted = [&](const std::string& value) {
    const std::optional<double> number = parse_number(value);
    return value == highest || (number && *number <= std::max(kLowNumber, 2 * static_cast<double>(values.size())));
  };
  // With the value below it in use, it is only the last of the count.
  if (values.size() < 2 || !values.contains(highest) || values.contains("254")) return std::nullopt;
  return std::ranges::all_of(values, is_counted) ? std::optional(highest) : std::nullopt;
}

/// Hands on the marks of each image in turn, and notes what is to be said about them.
class Survey {
 public:
  Survey(const Masks& masks, const ReadOptions& options, const MarkingReceiver& receive)
      : masks_(masks), options_(options), receive_(receive), unmarked_(options) {}

  void add(MarkedFrame frame, StackPlane plane) {
    frame.is_shared = masks_.is_shared;
    Marking marking = masks_.marking_of(frame.path, frame.size, plane);
    contested_ += marking.contested;
    if (masks_.is_shared) merged_.insert(marking.merged.begin(), marking.merged.end());
    std::vector<bool> is_drawn(marking.classes.size());
    for (const Run& run : marking.runs) is_drawn[marking.class_of[run.region]] = true;
    std::vector<bool> is_void(marking.classes.size() + 1);  // The last is for the background.
    for (std::size_t c = 0; c < is_drawn.size(); ++c) {
      const std::string& label = marking.classes[c];
      is_void[c] = label.empty() || is_ignored_label(label, options_.ignore_labels);
      if (label.empty() && masks_.raster_of) ++smoothed_;
      if (!is_void[c]) named_classes_.insert(label);
      if (!is_void[c] && is_drawn[c]) drawn_classes_.insert(label);
    }
    if (may_lack_background()) unmarked_.add(frame, marking, is_void);
    // Void pixels are no background either.
    if (!options_.regions.background.empty())
      mark_background(marking, frame.size, options_.regions.background, options_.regions.tile.value_or(1));
    std::erase_if(marking.runs, [&](const Run& run) { return is_void[marking.class_of[run.region]]; });
    receive_(frame, std::move(marking));
  }

  MaskSurvey conclude(std::vector<Skipped> skipped, Account& account) {
    if (drawn_classes_.empty() && !(options_.regions.dots && options_.usual_part == Part::Test && !masks_.is_shared))
      throw masks_.missed();
    DisjointSets regions(merged_.empty() ? 0 : merged_.rbegin()->first + std::size_t{1});
    for (const auto& [shape, region] : merged_) regions.join(shape, region);
    MaskSurvey survey{std::move(skipped), masks_.raster_of != nullptr, leave_out_void(account), regions.roots()};
    tell(account);
    return survey;
  }

 private:
  /// A test set scores only what is marked, so nothing is learned wrongly from it.
  [[nodiscard]] bool may_lack_background() const {
    return options_.regions.background.empty() && !options_.regions.dots && options_.usual_part != Part::Test &&
           !is_ignored_label("0", options_.ignore_labels);
  }

  /// One mask may show few of the classes, so all must be seen before a value is taken for void.
  std::optional<std::string> leave_out_void(Account& account) {
    if (smoothed_ > 0) {
      account.add(fmt::format("the blends along the smoothed edges of {} are unlabelled, which `task` classes prevents",
                              count_of(smoothed_, "mask")));
    }
    std::optional<std::string> value = void_value(drawn_classes_);
    if (!value || options_.regions.dots || !masks_.raster_of || is_ignored_label("0", options_.ignore_labels) ||
        *value == options_.regions.background || std::ranges::count(options_.classes, *value) > 0)
      return std::nullopt;
    drawn_classes_.erase(*value);
    named_classes_.erase(*value);
    account.add(*value + " is taken for unlabelled, and `ignore_label` 0 would make it a class");
    return value;
  }

  void tell(Account& account) const {
    if (contested_ > 0)
      account.add(fmt::format("{} in shapes of two classes went to the smaller", count_of(contested_, "pixel")));
    std::vector<std::string> lost;
    std::ranges::set_difference(named_classes_, drawn_classes_, std::back_inserter(lost));
    if (!lost.empty())
      account.observer().warning(
          {"the shapes of these classes cover no pixel's centre in the image: " + list_some(lost)});
    if (masks_.conclude) masks_.conclude();
    constexpr std::size_t kManyValues = 30;
    const auto is_value = [](const std::string& name) { return name.starts_with('#') || parse_number(name); };
    if (!options_.targets && !options_.regions.dots && drawn_classes_.size() >= kManyValues &&
        std::ranges::all_of(drawn_classes_, is_value)) {
      throw Error(fmt::format("the masks have {} values, which may be soft edges or the numbers of objects",
                              drawn_classes_.size()),
                  "give each class one value, or say `task` classes if each value is one");
    }
    if (drawn_classes_.size() > 1) unmarked_.require_similar_to_marks();
  }

  const Masks& masks_;
  const ReadOptions& options_;
  const MarkingReceiver& receive_;
  UnmarkedGround unmarked_;
  std::size_t contested_ = 0;
  std::size_t smoothed_ = 0;                                  ///< How many label rasters have blends.
  std::set<std::pair<std::uint32_t, std::uint32_t>> merged_;  ///< See `Marking::merged`.
  std::set<std::string> named_classes_;
  std::set<std::string> drawn_classes_;
};

/// Adds each marked plane of `scene` to the survey. The scene is closed first, to free its memory.
void survey_image(const std::string& path, std::unique_ptr<Scene> scene, const Masks& masks, std::size_t memory,
                  Survey& survey) {
  std::map<StackPlane, MarkedFrame> frames;
  for (const StackPlane plane : masks.planes_of ? masks.planes_of(path) : std::set{StackPlane()}) {
    naming_file(path, [&] {
      const std::size_t frame = page_of_plane(path, *scene, plane);
      if (frame > 0 && Scene(path, {.memory = memory}, frame).size() != scene->size())
        throw Error(fmt::format("shapes lie on its page {}, which has another size than the first", frame));
      frames[plane] = {path, frame, scene->size(), scene->chunk(), scene->identity()};
    });
  }
  scene.reset();
  for (const auto& [plane, frame] : frames) survey.add(frame, plane);
}

/// Raises the amount in a memory error by what the runs may take. Where those could not be counted, they are estimated
/// from the size of the label raster's file: a raster of noise has up to four runs in a byte.
Error with_room_for_runs(const Error& error, const std::string& image, const Masks& masks) {
  std::size_t bytes = error.diagnosis().bytes;
  if (error.diagnosis().setting != RunList::kCounted) {
    std::error_code failure;
    const std::size_t file_bytes = masks.raster_of ? fs::file_size(masks.raster_of(image), failure) : 0;
    bytes += bytes + std::min(RunList::kBytesEach * bytes, failure ? 0 : 4 * RunList::kBytesEach * file_bytes);
  }
  return Error(error.what(), error.advice(), {Diagnosis::OverBudget, format_size(bytes), "", bytes});
}

}  // namespace

void require_same_size(const std::string& mask, cv::Size size, const std::string& image, cv::Size image_size) {
  if (size == image_size) return;
  const std::string cause = fmt::format("{}: the mask is for {}x{} pixels, but {} has {}x{}", printable(mask),
                                        size.width, size.height, printable(image), image_size.width, image_size.height);
  const bool is_swapped = size == cv::Size(image_size.height, image_size.width);
  const int orientation = is_swapped ? Scene(image, {}).orientation() : 1;
  if (orientation < 5) throw Error(cause, "a mask must have the size of its picture");
  // Some tools state the stored size and draw on the upright image, and some draw on the stored one.
  throw Error(fmt::format("{} once its EXIF orientation {} has turned it upright", cause, orientation),
              "if the marks were made on the picture as it is stored, remove that tag (exiftool -Orientation=); if on "
              "the upright one, swap the width and height that are stated");
}

MaskSurvey survey_masks(std::span<const std::string> paths, const ReadOptions& options, Account& account,
                        const MarkingReceiver& receive) {
  validate(options);
  std::vector<Sample> images = list_input_images(paths, account.observer());
  const Masks masks = open_masks(images, options, account);
  if (images.empty()) throw Error(list_some(paths) + ": there is no picture here, apart from the masks");
  keep_marked_part(images, paths, masks, options, account);
  Survey survey(masks, options, receive);
  std::vector<Skipped> skipped;
  std::vector<std::string> unmasked;
  std::optional<Error> refusal;  // The error that asks for the most memory, whose advice serves all images.
  Progress progress(account.observer(), "reading masks", images.size());
  for (const Sample& image : images) {
    progress.advance();
    if (!masks.covers(image.path)) {
      unmasked.push_back(image.path);
      continue;
    }
    bool is_open = false;
    try {
      auto scene = std::make_unique<Scene>(image.path, DecodeOptions{.memory = options.memory.bytes});
      is_open = true;
      survey_image(image.path, std::move(scene), masks, options.memory.bytes, survey);
    } catch (const Error& error) {
      const Error named(printable(image.path) + ": " + error.what(), error.advice(), error.diagnosis());
      if (error.diagnosis().kind == Diagnosis::OverBudget) {
        const Error whole = with_room_for_runs(is_open ? error : named, image.path, masks);
        if (!refusal || whole.diagnosis().bytes > refusal->diagnosis().bytes) refusal = whole;
        continue;
      }
      if (is_open) throw;
      if (skipped.size() + unmasked.size() + 1 == images.size()) throw Error(named);
      skipped.push_back({image.path, error.what(), error.advice()});
    }
  }
  if (refusal) throw Error(*refusal);
  if (!unmasked.empty())
    account.observer().warning(
        {fmt::format("left out {} without a mask: {}", count_of(unmasked.size(), "picture"), list_some(unmasked))});
  return survey.conclude(std::move(skipped), account);
}

}  // namespace svmtool
