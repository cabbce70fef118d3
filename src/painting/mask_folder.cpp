#include "painting/mask_folder.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <opencv2/imgproc.hpp>

#include "data/readers/readers.hpp"
#include "data/regions/pairing.hpp"
#include "image/codecs/codecs.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"

namespace svmtool {

namespace fs = std::filesystem;

PaintedFiles list_painted_files(const std::string& folder, const std::string& masks, Observer& observer) {
  if (!fs::is_directory(folder)) throw Error(printable(folder) + ": no such folder");
  if (lies_in(folder, masks)) throw UsageError("the masks need a folder of their own, which does not hold the images");
  PaintedFiles files{list_images(folder, observer).samples};
  std::erase_if(files.images, [&](const Sample& image) { return lies_in(image.path, masks); });
  if (files.images.empty()) throw Error(printable(folder) + " has no images");

  const auto bare = [&](const Sample& image) {
    return fs::path(image.path).lexically_relative(folder).replace_extension();
  };
  std::map<fs::path, std::size_t> namesakes;
  for (const Sample& image : files.images) ++namesakes[bare(image)];
  const auto paired = pair_by_name(
      files.images, fs::is_directory(masks) ? list_images(masks, observer).samples : std::vector<Sample>());
  for (const Sample& image : files.images) {
    fs::path path = masks / bare(image);
    if (namesakes[bare(image)] > 1) path += fs::path(image.path).extension();
    files.masks.push_back(paired.contains(image.path) ? paired.at(image.path) : path.string() + ".png");
  }
  return files;
}

std::string read_mask_file(const std::string& path) {
  return fs::exists(path) ? naming_file(path, [&] { return std::string(FileBytes(path).view()); }) : "";
}

void write_mask_file(const std::string& path, std::string_view bytes) {
  if (std::error_code error; bytes.empty()) {
    fs::remove(path, error);
    if (error) throw Error(fmt::format("cannot remove {}: {}", printable(path), error.message()));
    return;
  }
  prepare_output_folder(fs::path(path).parent_path());
  write_file(path, bytes);
}

Mask decode_mask(std::string_view bytes, cv::Size size) {
  if (bytes.empty()) return Mask(size, std::uint8_t{0});
  const Raster raster = unpack_image(bytes, {.max_pixels = kMaxPaintedPixels, .keep = Keep::Codes}, 0);
  if (codec_for(bytes) != decode_png || raster.samples.type() != CV_8UC1)
    throw Error("only a PNG of 8-bit grey can be painted on", "save it so, or paint into another folder of `masks`");
  if (!size.empty() && raster.samples.size() != size) {
    throw Error(fmt::format("the mask has {}x{} pixels, but its image {}x{}", raster.samples.cols, raster.samples.rows,
                            size.width, size.height));
  }
  return raster.samples;
}

std::string encode_mask(const Mask& mask, std::string_view before) {
  if (cv::countNonZero(mask) == 0) return "";
  std::vector<cv::Vec4b> palette = png_palette(before);
  while (!palette.empty() && palette.size() < 256) {
    const auto grey = static_cast<std::uint8_t>(255 - palette.size());
    palette.emplace_back(grey, grey, grey, 255);
  }
  return encode_png(mask, palette);
}

MarkedImage marks_of(const Sample& image, const Mask& mask, bool are_dots) {
  MarkedImage marks{image, mask.size()};
  for (int y = 0; y < mask.rows; ++y) {
    const std::uint8_t* row = mask[y];
    for (int x = 0, end = 1; x < mask.cols; x = end++) {
      while (end < mask.cols && row[end] == row[x]) ++end;
      if (row[x] != 0) marks.runs.push_back({y, x, end, row[x]});
    }
  }
  if (!are_dots || marks.runs.empty()) return marks;
  // A dot from another tool may be a small disc.
  cv::Mat_<int> patches;
  cv::Mat boxes;
  cv::Mat_<double> centres;
  std::vector<bool> met(cv::connectedComponentsWithStats(mask, patches, boxes, centres));
  for (const MarkedRun& run : marks.runs) {
    const int patch = patches(run.y, run.first);
    if (!met[patch]) marks.dots.push_back({cv::Point2d(centres(patch, 0), centres(patch, 1)), run.label});
    met[patch] = true;
  }
  marks.cover_with_dots();
  return marks;
}

}  // namespace svmtool
