#include "image/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "base/hash.hpp"
#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "image/bands.hpp"
#include "image/codecs/codecs.hpp"
#include "image/codecs/tiff_image.hpp"
#include "image/decode.hpp"
#include "image/orientation.hpp"
#include "image/size_gate.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

constexpr double kChunkBytes = 8 * kMebibyte;  ///< The memory for one chunk, with all its copies.
constexpr double kMaxHeldBytes = 512 * kMebibyte;

/// A hash of the start, the middle and the end of the file.
std::uint64_t identity_of(const InputFile& file) {
  constexpr std::size_t kPiece = 1U << 16U;
  std::uint64_t hash = file.size();
  for (const std::size_t offset : {std::size_t{0}, file.size() / 2, file.size() - std::min(file.size(), kPiece)})
    hash = hash_bytes(file.read_up_to(offset, kPiece), hash);
  return hash;
}

/// Copies the overlap of two rectangles of the scene: `from` covers `place`, and `to` covers `window`.
void paste(const Raster& from, const cv::Rect& place, Raster& to, const cv::Rect& window) {
  if (to.samples.empty()) {
    to = from;
    to.samples = to.missing = to.bands = cv::Mat();
  }
  const cv::Rect part = place & window;
  for (cv::Mat Raster::*plane : {&Raster::samples, &Raster::missing, &Raster::bands}) {
    const cv::Mat& source = from.*plane;
    if (source.empty()) continue;
    const int step = source.cols / place.width;
    const auto within = [&](const cv::Rect& whole) {
      return cv::Rect((part.x - whole.x) * step, part.y - whole.y, part.width * step, part.height);
    };
    (to.*plane).create(window.height, window.width * step, source.type());
    source(within(place)).copyTo((to.*plane)(within(window)));
  }
}

/// Merges the mask `more` and the raster's own no-data, be that a value or a mask, into `raster.missing`.
void add_missing(Raster& raster, const cv::Mat& more) {
  const int count = raster.layers.bands;
  if (raster.no_data && !raster.bands.empty())
    raster.missing = find_no_data(raster.bands, count, count, *raster.no_data);
  raster.no_data.reset();
  raster.missing = raster.missing.empty() ? more : cv::Mat(raster.missing | more);
}

}  // namespace

Scene::Scene(const std::string& path, const DecodeOptions& options, std::size_t frame)
    : options_(options), file_(std::make_unique<InputFile>(path)), identity_(identity_of(*file_)) {
  if (codec_for(FileBytes(path).view()) == decode_tiff) {
    page_ = std::make_unique<TiffPage>(*file_, frame);
    const TiffImage image = frame == 0 ? find_image(*page_, options) : TiffImage();
    const TiffPage::Facts facts = page_->facts();
    pages_ = image.pages;
    if (facts.has_windows && image.directories.size() == 1) {
      plan_chunks(facts);
      return;
    }
    page_.reset();
  }
  hold_whole(FileBytes(path).view(), frame);
}

Scene::Scene(Bytes bytes, const DecodeOptions& options, std::size_t frame)
    : options_(options), identity_(hash_bytes(bytes.content)) {
  hold_whole(bytes.content, frame);
}

void Scene::hold_whole(std::string_view bytes, std::size_t frame) {
  whole_ = unpack_image(bytes, options_, frame);
  size_ = whole_.samples.size();
  const double row_bytes = 16.0 * size_.width * std::max(3, whole_.layers.bands);
  chunk_ = {size_.width, std::clamp(static_cast<int>(kChunkBytes / row_bytes), 1, size_.height)};
}

void Scene::plan_chunks(const TiffPage::Facts& facts) {
  DecodeOptions any_area = options_;
  any_area.max_pixels = UINT64_MAX;
  size_ = SizeGate(any_area).check(facts.width, facts.height);
  const double bytes_per_pixel = facts.bytes_per_pixel(kept_of_tiff(options_) != Keep::Colours);
  const auto bytes = [&](cv::Size size) { return bytes_per_pixel * size.width * size.height; };
  chunk_ = facts.tile.empty() ? cv::Size(size_.width, 1) : facts.tile;
  const cv::Size growth(facts.tile.empty() ? 1 : 2, 2);
  while (bytes(chunk_) * growth.area() <= kChunkBytes) chunk_ = {chunk_.width * growth.width, chunk_.height * 2};
  chunk_ = {std::min(chunk_.width, size_.width), std::min(chunk_.height, size_.height)};

  // Each thread may work on a chunk, and as many scenes may be open at once.
  const double spare = static_cast<double>(options_.memory - std::min(options_.memory, options_.memory_held)) /
                       static_cast<double>(thread_count());
  if (bytes(chunk_) > kChunkBytes)
    require_memory("reading the image", options_.memory_held + static_cast<std::size_t>(2 * bytes(chunk_)),
                   options_.memory);
  max_chunks_ = std::max<std::size_t>(1, static_cast<std::size_t>(std::min(spare, kMaxHeldBytes) / bytes(chunk_)));
}

void Scene::add_no_data(cv::Size stored, NoData no_data) {
  const cv::Mat missing = page_ ? cv::Mat() : upright(no_data(cv::Rect({}, stored)), orientation());
  if ((page_ ? stored : missing.size()) != size_) throw Error("its mask of no-data is for a picture of another size");
  if (page_) {
    no_data_ = std::move(no_data);
    chunks_.clear();
  } else {
    add_missing(whole_, missing);
  }
}

std::size_t Scene::prepare_single_pass() {
  max_chunks_ = 1;
  std::size_t bytes = static_cast<std::size_t>(std::min(2 * kChunkBytes, 64.0 * chunk_.width * chunk_.height));
  for (const cv::Mat& plane : {whole_.samples, whole_.missing, whole_.bands}) bytes += plane.total() * plane.elemSize();
  return bytes;
}

Raster Scene::chunk_at(const cv::Rect& place) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(chunks_, place.tl(), &std::pair<cv::Point, Raster>::first);
  if (known != chunks_.end()) {
    chunks_.splice(chunks_.begin(), chunks_, known);
    return known->second;
  }
  if (chunks_.size() >= max_chunks_) chunks_.pop_back();
  Raster chunk;
  isolated([&] { chunk = page_->read(place, kept_of_tiff(options_)); });
  if (no_data_) add_missing(chunk, no_data_(place));
  chunk.layers.pages = pages_;
  return chunks_.emplace_front(place.tl(), chunk).second;
}

/// Whether the alpha band is a measurement. All windows must agree, so three chunks on the diagonal decide it once.
bool Scene::alpha_is_band() {
  std::call_once(alpha_judged_, [&] {
    if (!page_) alpha_is_band_ = has_doubtful_alpha(whole_);
    for (int quarter = 1; page_ && quarter < 4 && !alpha_is_band_; ++quarter) {
      const cv::Point pixel(size_.width / 4 * quarter, size_.height / 4 * quarter);
      const cv::Point corner(pixel.x - pixel.x % chunk_.width, pixel.y - pixel.y % chunk_.height);
      alpha_is_band_ = has_doubtful_alpha(chunk_at(cv::Rect(corner, chunk_) & cv::Rect({}, size_)));
    }
  });
  return alpha_is_band_;
}

Raster Scene::read(const cv::Rect& window) {
  require_inside(window, size_);
  const cv::Rect all({}, size_);
  Raster raster;
  if (!page_) paste(whole_, all, raster, window);
  for (int y = window.y - window.y % chunk_.height; page_ && y < window.br().y; y += chunk_.height) {
    for (int x = window.x - window.x % chunk_.width; x < window.br().x; x += chunk_.width) {
      const cv::Rect place = cv::Rect({x, y}, chunk_) & all;
      paste(chunk_at(place), place, raster, window);
    }
  }
  if (raster.alpha_band >= 0) raster.alpha_is_band = alpha_is_band();
  arrange_bands(raster, options_);
  return raster;
}

std::vector<cv::Rect> chunks_of(cv::Size size, cv::Size chunk) {
  std::vector<cv::Rect> chunks;
  for (int y = 0; y < size.height; y += chunk.height) {
    for (int x = 0; x < size.width; x += chunk.width) chunks.push_back(cv::Rect({x, y}, chunk) & cv::Rect({}, size));
  }
  return chunks;
}

cv::Rect tile_around(cv::Point pixel, int side, cv::Size size) {
  const cv::Size tile(std::min(side, size.width), std::min(side, size.height));
  return {{std::clamp(pixel.x - side / 2, 0, size.width - tile.width),
           std::clamp(pixel.y - side / 2, 0, size.height - tile.height)},
          tile};
}

std::string region_text(const cv::Rect& region) {
  return fmt::format("{}x{} at {},{}", region.width, region.height, region.x, region.y);
}

void require_inside(const cv::Rect& region, cv::Size size) {
  if (region.x >= 0 && region.y >= 0 && !region.empty() && region.width <= size.width - region.x &&
      region.height <= size.height - region.y)
    return;
  throw Error(
      fmt::format("the region {} is not inside the frame of {}x{}", region_text(region), size.width, size.height));
}

}  // namespace svmtool
