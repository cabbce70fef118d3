#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "data/sample.hpp"
#include "features/feature_space.hpp"
#include "nn/hub.hpp"
#include "pixels/channels.hpp"
#include "pixels/filters.hpp"
#include "pixels/patch_layout.hpp"

namespace svmtool {

/// The side of the windows in which images are read.
constexpr int kWindowSide = 256;

/// How a model of pixels sees images. Copies share the network.
struct PixelView {
  ExtractorSettings settings;
  Channels channels;
  int cell = 0;  ///< See `PatchLayout`. It is 0 without a network.
  std::shared_ptr<LazyTransformer> transformer = std::make_shared<LazyTransformer>();

  /// What the model's file says of its features.
  [[nodiscard]] FeatureSpace space() const;
  /// How many values describe a patch: its token after each of the network's stages.
  [[nodiscard]] std::size_t token_size() const { return Transformer::kStages * settings.network.value().shape.width; }
};

/// Reads windows of images as filters, tokens or colours. Safe to use from several threads. Its errors leave out the
/// image's name.
class PixelReader {
 public:
  /// Throws unless `options.memory` has room for one window's work with `outputs` scores. With `remembers`, some of the
  /// rest keeps filters and tokens for the next time that they are asked for.
  PixelReader(PixelView view, const ExtractorOptions& options, std::size_t outputs, bool remembers, Observer& observer);

  [[nodiscard]] const PixelView& view() const { return view_; }
  [[nodiscard]] Observer& observer() const { return observer_; }
  /// How many windows may be worked on at once.
  [[nodiscard]] std::size_t workers() const { return workers_; }

  /// Loads the network now, if there is one, so that its faults are not taken for those of an image.
  void load_network() const;

  cv::Size size_of(const Sample& image);
  /// The squares of `kWindowSide` that cover the image, in reading order.
  std::vector<cv::Rect> windows_of(const Sample& image);
  std::shared_ptr<const FilterWindow> filters(const Sample& image, const cv::Rect& area, std::size_t scales);
  /// The area as 8-bit BGR.
  cv::Mat picture(const Sample& image, const cv::Rect& area);
  /// The whole image, reduced to at most `max_side` pixels a side.
  cv::Mat overview(const Sample& image, int max_side);
  /// A row of 8-bit numbers for each patch of a window of the PatchLayout. Each stage's token has the length 127.
  cv::Mat tokens(const Sample& image, const cv::Rect& window, std::size_t threads);

 private:
  template <class Value>
  struct Cache {
    std::map<std::string, Value> values;
    std::size_t bytes = 0;
  };
  template <class Value, class Make>
  Value cached(Cache<Value>& cache, const Sample& image, const cv::Rect& area, std::size_t scales, const Make& make);

  PixelView view_;
  Observer& observer_;
  std::size_t workers_ = 1;
  SampleReader images_;
  std::optional<std::string> weights_;

  std::mutex mutex_;
  std::size_t room_ = 0;  ///< For both caches together.
  Cache<std::shared_ptr<const FilterWindow>> filters_;
  Cache<cv::Mat> tokens_;
};

}  // namespace svmtool
