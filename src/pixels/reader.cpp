#include "pixels/reader.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "image/scene.hpp"

namespace svmtool {
namespace {

/// What one thread takes for a window and its surroundings.
std::size_t window_bytes(const PixelView& view, std::size_t outputs) {
  const std::size_t side = kWindowSide + 2 * filter_reach(kFilterScales.size());
  const std::size_t channels = view.channels.projection.rows();
  const std::size_t planes =
      3 * view.channels.bands + 3 * channels + 12 * std::min(channels, kMaxFilteredChannels) + 4 * outputs;
  return side * side * planes * sizeof(float) + (view.settings.network ? thread_bytes(view.space()) : 0);
}

std::size_t fixed_bytes(const PixelView& view, const FeatureBudget& memory) {
  constexpr std::size_t kProgram = 48 * kMebibyte;
  return memory.held + kProgram + (view.settings.network ? network_bytes(*view.settings.network) : 0);
}

/// Half of what is spare goes to windows, and the rest to the decoder and to what is remembered.
std::size_t workers_within(const PixelView& view, const FeatureBudget& memory, std::size_t outputs) {
  const std::size_t fixed = fixed_bytes(view, memory);
  const std::size_t each = window_bytes(view, outputs);
  require_memory("working on pixels", fixed + 2 * each, memory.bytes, 64 * kMebibyte);
  return std::min(thread_count(), (memory.bytes - fixed) / (2 * each));
}

DecodeOptions decoding_for(const PixelView& view, const ExtractorOptions& options, std::size_t working) {
  DecodeOptions decode = view.settings.decode;
  decode.keep = Keep::Bands;
  decode.max_pixels = options.max_pixels.value_or(decode.max_pixels);
  decode.memory = options.memory.bytes;
  decode.memory_held = fixed_bytes(view, options.memory) + working;
  return decode;
}

std::size_t bytes_kept(const cv::Mat& tokens) { return tokens.total(); }
std::size_t bytes_kept(const std::shared_ptr<const FilterWindow>& filters) { return filters->bytes(); }

}  // namespace

FeatureSpace PixelView::space() const {
  ExtractorSettings own = settings;
  own.bands = channels.bands;
  return image_space(own.network ? FeatureSet{"deep", {"bands", "network"}} : FeatureSet{"filters", {"bands"}}, own);
}

PixelReader::PixelReader(PixelView view, const ExtractorOptions& options, std::size_t outputs, bool remembers,
                         Observer& observer)
    : view_(std::move(view)),
      observer_(observer),
      workers_(workers_within(view_, options.memory, outputs)),
      images_(decoding_for(view_, options, workers_ * window_bytes(view_, outputs))),
      weights_(options.network) {
  if (remembers) room_ = std::min(1024 * kMebibyte, (options.memory.bytes - fixed_bytes(view_, options.memory)) / 4);
}

template <class Value, class Make>
Value PixelReader::cached(Cache<Value>& cache, const Sample& image, const cv::Rect& area, std::size_t scales,
                          const Make& make) {
  if (room_ == 0 || image.pixels || image.encoded) return make();
  const std::string key = fmt::format("{} {} {} {}", scales, region_text(area), image.frame, image.path);
  if (const std::scoped_lock lock(mutex_); cache.values.contains(key)) return cache.values.at(key);
  Value value = make();
  const std::scoped_lock lock(mutex_);
  const auto fits = [&] { return filters_.bytes + tokens_.bytes + bytes_kept(value) <= room_; };
  if (!fits()) filters_ = {};  // Tokens stay, since they take far longer to make, and less room.
  if (fits() && cache.values.emplace(key, value).second) cache.bytes += bytes_kept(value);
  return value;
}

void PixelReader::load_network() const {
  if (view_.settings.network) view_.transformer->get(*view_.settings.network, weights_, observer_);
}

cv::Size PixelReader::size_of(const Sample& image) {
  if (image.region) throw Error("a model of pixels takes whole images, and no regions of them");
  const cv::Size size = images_.frame_size(image);
  if (size.empty()) throw Error("the image has no pixels");
  return size;
}

std::vector<cv::Rect> PixelReader::windows_of(const Sample& image) {
  return chunks_of(size_of(image), {kWindowSide, kWindowSide});
}

std::shared_ptr<const FilterWindow> PixelReader::filters(const Sample& image, const cv::Rect& area,
                                                         std::size_t scales) {
  return cached(filters_, image, area, scales, [&] {
    const cv::Rect around = grown(area, filter_reach(scales)) & cv::Rect({}, size_of(image));
    const Raster raster = images_.read_window(image, around);
    return std::make_shared<const FilterWindow>(view_.channels.planes(raster), missing_pixels(raster), around, area,
                                                scales);
  });
}

cv::Mat PixelReader::picture(const Sample& image, const cv::Rect& area) {
  return view_.channels.picture(images_.read_window(image, area));
}

cv::Mat PixelReader::overview(const Sample& image, int max_side) {
  const cv::Size size = size_of(image);
  const double scale = std::min(1.0, 1.0 * max_side / std::max(size.width, size.height));
  const auto scaled = [&](cv::Point pixel) {
    return cv::Point(cvCeil(pixel.x * scale - 1e-6), cvCeil(pixel.y * scale - 1e-6));
  };
  cv::Mat whole(cv::Size(scaled(size)), CV_8UC3);
  for (const cv::Rect& area : chunks_of(size, {2 * kWindowSide, 2 * kWindowSide})) {
    const cv::Rect place(scaled(area.tl()), scaled(area.br()));
    if (!place.empty()) cv::resize(picture(image, area), whole(place), place.size(), 0, 0, cv::INTER_AREA);
  }
  return whole;
}

cv::Mat PixelReader::tokens(const Sample& image, const cv::Rect& window, std::size_t threads) {
  return cached(tokens_, image, window, /*scales=*/0, [&] {
    const NetworkSettings& settings = view_.settings.network.value();
    const PatchLayout layout{size_of(image), view_.cell};
    const cv::Rect whole = layout.pixels_of(window);
    cv::Mat colours = picture(image, whole & cv::Rect({}, layout.pixels));
    cv::copyMakeBorder(colours, colours, 0, whole.height - colours.rows, 0, whole.width - colours.cols,
                       cv::BORDER_REFLECT);
    const auto width = static_cast<int>(settings.shape.width);
    cv::Mat rows(window.area(), static_cast<int>(view_.token_size()), CV_8S);
    const auto take = [&](std::size_t stage, const PatchGrid& grid) {
      for (int p = 0; p < rows.rows; ++p) {
        require_no_overflow(grid.patches.row(p), settings);
        const cv::Mat token(1, width, CV_32F, const_cast<float*>(grid.patches.row(p).data()));
        token.convertTo(rows(cv::Rect(static_cast<int>(stage) * width, p, width, 1)), CV_8S,
                        127 / std::max(cv::norm(token), 1e-20));
      }
    };
    view_.transformer->get(settings, weights_, observer_)
        .forward(colours, window.size(), Transformer::kStages, threads, take);
    return rows;
  });
}

}  // namespace svmtool
