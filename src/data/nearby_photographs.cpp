#include "data/nearby_photographs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "data/readers/naming.hpp"
#include "data/readers/walk.hpp"
#include "image/decode.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// The sub-folders among the first entries of `folder`. A folder with more entries holds images, and not folders.
std::vector<fs::path> first_folders_in(const fs::path& folder) {
  constexpr std::size_t kMaxEntries = 2000;
  std::vector<fs::path> found;
  std::error_code error;
  std::error_code ignored;
  fs::directory_iterator entry(folder.empty() ? "." : folder, error);
  for (std::size_t seen = 0; !error && entry != fs::directory_iterator() && seen < kMaxEntries;
       entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (!name.native().starts_with('.') && entry->is_directory(ignored)) found.push_back(folder / name);
    ++seen;
  }
  std::ranges::sort(found);
  return found;
}

/// `root`, its neighbours, and the nearest folders in those. A neighbour counts if it is named for images, or if the
/// `example` that was found has a word for masks in its path.
std::vector<fs::path> folders_near(const fs::path& root, const fs::path& example) {
  constexpr std::size_t kMaxFolders = 200;
  const fs::path own_name = own_name_of(root);
  const bool are_masks = has_mask_word((own_name / example.lexically_relative(root)).string());
  std::vector<fs::path> folders{root};
  for (const fs::path& folder : first_folders_in((root / "..").lexically_normal())) {
    const std::string name = folder.filename().string();
    if (name != own_name.string() && (are_masks || suggests_photographs(name)))
      folders.push_back(folder.lexically_normal());
  }
  for (std::size_t i = 0; i < folders.size() && folders.size() < kMaxFolders; ++i) {
    for (fs::path& inner : first_folders_in(folders[i])) folders.push_back(std::move(inner));
  }
  folders.resize(std::min(folders.size(), kMaxFolders));
  return folders;
}

std::optional<fs::path> namesake_in(const fs::path& folder, const fs::path& file) {
  std::error_code ignored;
  for (const char* extension :
       {".jpg", ".JPG", ".jpeg", ".JPEG", ".png", ".PNG", ".tif", ".tiff", ".bmp", ".webp", ".ppm"}) {
    const fs::path other = folder / (file.stem().string() + extension);
    if (fs::is_regular_file(other, ignored) && !fs::equivalent(other, file, ignored)) return other;
  }
  return std::nullopt;
}

struct ImageSummary {
  cv::Size size{};  ///< Empty if the image cannot be read.
  /// Three pixels in four equal their neighbour, and so do half of those outside the background. The second test is for
  /// photographs that were cut out, whose background is flat too.
  bool is_flat = false;
};

ImageSummary summarise_image(const fs::path& file) {
  try {
    const cv::Mat pixels = decode_image(FileBytes(file.string()).view(), {.max_side = 512}).pixels;
    if (pixels.cols < 2) return {};
    cv::Mat steps;
    cv::absdiff(pixels.colRange(1, pixels.cols), pixels.colRange(0, pixels.cols - 1), steps);
    const cv::Mat values = steps.reshape(1);
    cv::Mat off_ground;
    cv::absdiff(pixels, cv::Scalar(pixels.at<cv::Vec3b>(0, 0)), off_ground);
    const auto changes = static_cast<std::size_t>(cv::countNonZero(values));
    const auto marked = static_cast<std::size_t>(cv::countNonZero(off_ground.reshape(1)));
    return {pixels.size(), 4 * changes < values.total() && 2 * changes <= marked};
  } catch (const Error&) {
    return {};  // The error is reported when the image is read as a sample.
  }
}

}  // namespace

void require_no_masks_for_photographs(const fs::path& root, std::span<const Sample> samples) {
  constexpr std::size_t kProbes = 5;
  if (samples.empty()) return;
  std::vector<fs::path> files;
  for (std::size_t i = 0; i < samples.size(); i += samples.size() / kProbes + 1) files.emplace_back(samples[i].path);
  for (const fs::path& folder : folders_near(root, files[0])) {
    std::vector<fs::path> others;
    for (const fs::path& file : files) {
      if (const std::optional<fs::path> other = namesake_in(folder, file)) others.push_back(*other);
    }
    if (others.size() < files.size()) continue;
    std::size_t photographs = 0;
    for (std::size_t i = 0; i < files.size(); ++i) {
      const ImageSummary found = summarise_image(files[i]);
      if (!found.is_flat) return;
      const ImageSummary other = summarise_image(others[i]);
      photographs += !other.is_flat && other.size == found.size ? 1 : 0;
    }
    if (2 * photographs <= files.size()) continue;
    const auto named = [](const fs::path& path) { return in_quotes(path.empty() ? "." : path.string()); };
    throw Error(fmt::format("its names find pictures that look like masks, such as {}, while {} is a photograph",
                            printable(files[0].string()), printable(others[0].string())),
                fmt::format("learn from the photographs with `images` {}, or from the masks with `images` {}",
                            named(folder), named(files[0].parent_path())));
  }
}

}  // namespace svmtool
