#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <opencv2/core/types.hpp>
#include <string>
#include <utility>
#include <vector>

#include "image/codecs/tiff_page.hpp"
#include "image/raster.hpp"
#include "platform/files.hpp"
#include "svmtool/image.hpp"

namespace svmtool {

/// An image from which windows are read. Of a TIFF, only the last few chunks are held, so it may have any number of
/// pixels. Other files are decoded whole. Safe to use from several threads; its errors leave out the file's name.
class Scene {
 public:
  Scene(const std::string& path, const DecodeOptions& options, std::size_t frame = 0);
  /// The content of a file, which is decoded whole.
  struct Bytes {
    std::string_view content;
  };
  Scene(Bytes bytes, const DecodeOptions& options, std::size_t frame);

  [[nodiscard]] cv::Size size() const { return size_; }
  /// The size of the pieces in which the scene is read fastest, from left to right and then downwards.
  [[nodiscard]] cv::Size chunk() const { return chunk_; }
  /// A hash that is equal for copies of the file, and almost surely differs for other files.
  [[nodiscard]] std::uint64_t identity() const { return identity_; }

  /// Whether the scene was opened as a label raster.
  [[nodiscard]] bool holds_codes() const { return options_.keep == Keep::Codes; }
  /// The EXIF orientation by which the scene has been turned, where 1 is upright.
  [[nodiscard]] int orientation() const { return whole_.applied_orientation; }

  /// Gives a mask of a window of the stored pixels, which is not zero where nothing was measured.
  using NoData = std::function<cv::Mat(const cv::Rect& window)>;
  /// Adds a mask to the no-data that the file itself marks. `stored` is the mask's size. Call this before any `read`.
  void add_no_data(cv::Size stored, NoData no_data);
  /// Keeps only one chunk from now on, which suits a single pass. Returns the bytes that such a pass takes.
  std::size_t prepare_single_pass();

  /// A copy of the pixels in `window`, with their bands arranged. Throws if that is not inside the image.
  [[nodiscard]] Raster read(const cv::Rect& window);

 private:
  void hold_whole(std::string_view bytes, std::size_t frame);
  void plan_chunks(const TiffPage::Facts& facts);
  Raster chunk_at(const cv::Rect& place);
  bool alpha_is_band();

  DecodeOptions options_;
  std::unique_ptr<InputFile> file_;
  std::uint64_t identity_;
  cv::Size size_;
  cv::Size chunk_;
  Raster whole_;  ///< The decoded image, if there is no `page_`.
  std::unique_ptr<TiffPage> page_;
  NoData no_data_;  ///< Masks the chunks of `page_`. Guarded by `mutex_`.
  int pages_ = 1;
  std::once_flag alpha_judged_;
  bool alpha_is_band_ = false;

  std::mutex mutex_;
  std::size_t max_chunks_ = 1;
  std::list<std::pair<cv::Point, Raster>> chunks_;  ///< A cache, with the most recently used chunk first.
};

/// The rectangles of `chunk`'s shape, or less at the edges, that cover `size`, in the order of reading.
std::vector<cv::Rect> chunks_of(cv::Size size, cv::Size chunk);

/// The square of `side` pixels around `pixel`, moved inwards at the edges of an image of `size`, or cut down to it.
cv::Rect tile_around(cv::Point pixel, int side, cv::Size size);

/// A region as messages show it: "64x64 at 10,20".
std::string region_text(const cv::Rect& region);

/// Throws an Error unless `region` lies within an image of `size`.
void require_inside(const cv::Rect& region, cv::Size size);

}  // namespace svmtool
