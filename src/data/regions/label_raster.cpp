// Images whose values are classes. A region is a patch of one value, whose pixels touch at sides or corners.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <system_error>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/readers.hpp"
#include "data/regions/mask_readers.hpp"
#include "data/regions/pairing.hpp"
#include "geo/georeference.hpp"
#include "geo/no_data.hpp"
#include "image/codecs/codecs.hpp"
#include "image/scene.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// A pixel of a label raster has a code: its number, or else this plus the three bytes of its colour. 0 is unlabelled.
constexpr std::int32_t kColourCode = 1 << 25;

constexpr const char* kHowToLabel = "a label raster has one whole number or one colour for each class, and 0 elsewhere";

/// The code of a pixel; 0 if it has no label.
std::int32_t code_of(const float* pixel, int colours) {
  if (std::isnan(pixel[0])) return 0;
  if (pixel[0] != std::floor(pixel[0]) || std::abs(pixel[0]) >= 0x1p24F)
    throw Error(fmt::format("it has the value {}, which names no class", pixel[0]), kHowToLabel);
  const auto level = [&](int c) { return static_cast<std::int32_t>(pixel[c]); };
  if (colours == 1 || (pixel[0] == pixel[1] && pixel[0] == pixel[2])) return level(0);
  return kColourCode + level(0) * 65536 + level(1) * 256 + level(2);
}

/// Adds the runs of one chunk. Until `connect`, a run's `region` holds its code.
void add_runs(const Raster& raster, cv::Point corner, RunList& runs) {
  const int count = raster.layers.bands;
  const int colours = count - (raster.alpha_band < 0 ? 0 : 1);
  if (colours != 1 && (colours != 3 || raster.deep)) throw Error("it has " + count_of(count, "band"), kHowToLabel);
  for (int y = 0; y < raster.samples.rows; ++y) {
    const auto* row = raster.bands.ptr<float>(y);
    for (int x = 0, end = 1; x < raster.samples.cols; x = end++) {
      const std::int32_t code = code_of(row + x * count, colours);
      while (end < raster.samples.cols && code_of(row + end * count, colours) == code) ++end;
      if (code != 0) runs.add({corner.y + y, corner.x + x, corner.x + end, static_cast<std::uint32_t>(code)});
    }
  }
}

/// Joins touching runs of one code into regions. Until `name_classes`, a region's `class_of` holds its code.
void connect(Marking& marking) {
  std::vector<Run>& runs = marking.runs;
  DisjointSets patches(runs.size());
  for_each_touching(runs, [&](std::size_t i, std::size_t j) {
    if (runs[i].region == runs[j].region) patches.join(i, j);
  });
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (patches.root(i) == i) marking.class_of.push_back(runs[i].region);
    runs[i].region =
        patches.root(i) == i ? static_cast<std::uint32_t>(marking.class_of.size() - 1) : runs[patches.root(i)].region;
  }
}

std::string value_name(std::int32_t code) {
  return code >= kColourCode ? fmt::format("#{:06x}", code - kColourCode) : std::to_string(code);
}

/// Turns the regions' codes into classes. Blends get a class without a name.
void name_classes(Marking& marking, const std::vector<bool>& is_blend) {
  std::map<std::int32_t, std::uint32_t> numbers;
  for (std::size_t region = 0; region < marking.class_of.size(); ++region) {
    const std::int32_t code = is_blend[region] ? 0 : static_cast<std::int32_t>(marking.class_of[region]);
    const auto [entry, is_new] = numbers.try_emplace(code, static_cast<std::uint32_t>(numbers.size()));
    marking.class_of[region] = entry->second;
    if (!is_new) continue;
    if (numbers.size() > kMaxMaskClasses)
      throw Error(fmt::format("it has over {} values", kMaxMaskClasses), kHowToLabel);
    marking.classes.push_back(code == 0 ? "" : value_name(code));
  }
}

/// The run that holds a pixel, or null.
const Run* run_at(std::span<const Run> runs, int y, int x) {
  const auto found =
      std::ranges::upper_bound(runs, std::pair(y, x), {}, [](const Run& run) { return std::pair(run.y, run.end); });
  return found != runs.end() && found->y == y && found->first <= x ? &*found : nullptr;
}

std::array<int, 3> channels_of(std::int32_t code) {
  if (code < kColourCode) return {code, code, code};
  return {code / 65536 % 256, code / 256 % 256, code % 256};
}

bool lies_between(std::int32_t before, std::int32_t code, std::int32_t after) {
  const std::array all{channels_of(before), channels_of(code), channels_of(after)};
  for (std::size_t c = 0; c < 3; ++c) {
    if (all[1][c] < std::min(all[0][c], all[2][c]) || all[1][c] > std::max(all[0][c], all[2][c])) return false;
  }
  return code != before && code != after;
}

/// How many values are mostly found on ramps. It looks at the middles of a sample of the runs.
std::size_t count_ramp_values(std::span<const Run> runs, std::span<const std::uint32_t> codes) {
  constexpr std::size_t kEnough = 50'000;
  const auto code_at = [&](int y, int x) {
    const Run* run = run_at(runs, y, x);
    return run == nullptr ? 0 : static_cast<std::int32_t>(codes[run->region]);
  };
  std::map<std::int32_t, std::int64_t> leads;  // For each code, its pixels on ramps less its other pixels.
  for (std::size_t i = 0; i < runs.size(); i += runs.size() / kEnough + 1) {
    const Run& run = runs[i];
    const int x = (run.first + run.end) / 2;
    const std::int32_t code = code_at(run.y, x);
    const bool is_ramp = lies_between(code_at(run.y, x - 1), code, code_at(run.y, x + 1)) ||
                         lies_between(code_at(run.y - 1, x), code, code_at(run.y + 1, x));
    leads[code] += is_ramp ? run.length() : -run.length();
  }
  return std::ranges::count_if(leads, [](const auto& entry) { return entry.second > 0; });
}

/// Whether the 3 x 3 pixels around the middle of `run` are of its region.
bool is_thick(std::span<const Run> runs, const Run& run) {
  const int x = (run.first + run.end) / 2;
  return run.length() >= 3 && std::ranges::all_of(std::array{run.y - 1, run.y + 1}, [&](int y) {
           const Run* other = run_at(runs, y, x);
           return other != nullptr && other->region == run.region && other->first < x && other->end > x + 1;
         });
}

/// Which patches of a label raster are blends, which resizing has made along the edges of its classes. `runs` are
/// sorted by row and column, and `codes` has the code of each of their regions.
///
/// An edge that was smoothed is a ramp, whose pixels lie between their two neighbours in value. Where two values or
/// more are mostly found so, beside solid patches, every patch that is nowhere 3 x 3 pixels thick is a blend. That
/// takes in the ripples of sharper filters, and blends that happen to have the value of a class.
std::vector<bool> find_blends(std::span<const Run> runs, std::span<const std::uint32_t> codes) {
  const bool has_ramps = count_ramp_values(runs, codes) >= 2;
  std::vector<bool> is_blend(codes.size(), has_ramps);
  if (!has_ramps) return is_blend;
  for (const Run& run : runs) {
    if (is_blend[run.region] && is_thick(runs, run)) is_blend[run.region] = false;
  }
  std::array<std::int64_t, 2> pixels{};  // The pixels in solid patches, and those in thin ones.
  for (const Run& run : runs) pixels[is_blend[run.region] ? 1 : 0] += run.length();
  // Noise has ramps too, but next to nothing solid.
  if (20 * pixels[0] < pixels[1]) is_blend.assign(codes.size(), false);
  return is_blend;
}

/// Whether each region is a blend. A value that is thin everywhere is a class, such as a layer or a wire, if the model
/// knows it, or if the mask's values are small numbers, which count classes and are no shades.
std::vector<bool> blends_among(const Marking& marking, const ReadOptions& options) {
  constexpr std::uint32_t kLargestCount = 31;
  const std::vector<std::uint32_t>& codes = marking.class_of;
  // `task` classes says that each value is a class.
  if (options.regions.dots || (options.targets && options.classes.empty())) return std::vector<bool>(codes.size());
  std::vector<bool> is_blend = find_blends(marking.runs, codes);
  std::set<std::uint32_t> thin(codes.begin(), codes.end());
  const bool are_counted = thin.empty() || *thin.rbegin() <= kLargestCount;
  for (std::size_t r = 0; r < codes.size(); ++r) {
    if (!is_blend[r]) thin.erase(codes[r]);
  }
  std::erase_if(thin, [&](std::uint32_t code) {
    return !are_counted && std::ranges::count(options.classes, value_name(static_cast<std::int32_t>(code))) == 0;
  });
  for (std::size_t r = 0; r < codes.size(); ++r) {
    if (thin.contains(codes[r])) is_blend[r] = false;
  }
  return is_blend;
}

Marking read_marking(Scene& scene, const ReadOptions& options) {
  RunList runs(options.memory.bytes, scene.prepare_single_pass());
  for (const cv::Rect& chunk : chunks_of(scene.size(), scene.chunk())) add_runs(scene.read(chunk), chunk.tl(), runs);
  Marking marking{.runs = std::move(runs).take()};
  connect(marking);
  name_classes(marking, blends_among(marking, options));
  return marking;
}

Marking marking_for(const std::string& mask, const std::string& image, cv::Size size, const ReadOptions& options) {
  const auto scene = naming_file(mask, [&] {
    if (codec_for(FileBytes(mask).view()) == decode_jpeg)
      throw Error("a JPEG blurs the values of a mask", "save it as PNG or TIFF");
    return std::make_unique<Scene>(mask, DecodeOptions{.memory = options.memory.bytes, .keep = Keep::Codes});
  });
  require_same_size(mask, scene->size(), image, size);
  return naming_file(mask, [&] {
    require_same_ground(mask, image, size);
    add_stated_no_data(mask, *scene);
    return read_marking(*scene, options);
  });
}

/// The raster in `folder` of each image that has one. If there are any, the rasters leave `images`.
std::map<std::string, std::string> pair_rasters(std::vector<Sample>& images, const std::string& folder,
                                                Observer& observer) {
  std::vector<Sample> masks = list_images(folder, observer).samples;
  const auto real = [](const Sample& file) { return fs::weakly_canonical(file.path); };
  const auto files_of = [&](std::span<const Sample> samples) {
    std::set<fs::path> files;
    for (const Sample& sample : samples) files.insert(real(sample));
    return files;
  };
  // Where the folder holds the images too, only a name can tell a mask.
  if (std::ranges::includes(files_of(masks), files_of(images))) {
    std::erase_if(masks, [&](const Sample& file) {
      return !has_mask_word(fs::path(file.path).lexically_relative(folder).string());
    });
  }
  const std::set<fs::path> mask_files = files_of(masks);
  std::vector<Sample> others = images;
  std::erase_if(others, [&](const Sample& image) { return mask_files.contains(real(image)); });
  std::map<std::string, std::string> pairs = pair_by_name(others, masks);
  if (!pairs.empty()) images = std::move(others);
  return pairs;
}

}  // namespace

std::optional<Masks> read_label_rasters(std::vector<Sample>& images, const ReadOptions& options, Account& account) {
  const std::string& path = options.regions.masks;
  const bool is_folder = fs::is_directory(path);
  auto pairs = std::make_shared<std::map<std::string, std::string>>();
  if (is_folder) {
    *pairs = pair_rasters(images, path, account.observer());
    if (pairs->empty()) return std::nullopt;
  } else {
    std::error_code ignored;
    std::erase_if(images, [&](const Sample& image) { return fs::equivalent(image.path, path, ignored); });
    for (const Sample& image : images) pairs->emplace(image.path, path);
  }
  return Masks{
      .covers = [pairs](const std::string& image) { return pairs->contains(image); },
      .marking_of = [pairs, &options](
                        const std::string& image, cv::Size size,
                        StackPlane /*plane*/) { return marking_for(pairs->at(image), image, size, options); },
      .missed =
          [path] { return Error(printable(path) + ": every pixel is 0 or no-data, and so unlabelled", kHowToLabel); },
      .is_shared = !is_folder,
      .raster_of = [pairs](const std::string& image) { return pairs->at(image); }};
}

}  // namespace svmtool
