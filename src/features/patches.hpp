#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <opencv2/core/types.hpp>
#include <span>

#include "features/readings.hpp"
#include "image/decode.hpp"
#include "nn/hub.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/network.hpp"
#include "svmtool/observer.hpp"

// Where an Extractor gives an image one vector, a PatchExtractor gives one to each of its patches.
namespace svmtool {

/// A row for each patch, with its tokens after the network's first two stages. Only a row's direction counts, so it is
/// scaled to fill 8 bits.
using Tokens = Matrix<std::int8_t>;

struct ImagePatches {
  Image image;
  cv::Size grid;
  Tokens tokens;  ///< Row by row of the grid.
};

/// The grid of square patches for an image of `size`. The network's side spans the image's shorter side, unless that
/// would make more than `most_patches`; the patches are then larger.
cv::Size patch_grid(cv::Size size, const NetworkSettings& network);
std::size_t most_patches(const NetworkSettings& network);

inline std::size_t token_size(const NetworkSettings& network) { return 2 * network.shape.width; }

/// Safe to use from several threads. It loads its network on first need, and copies share that.
class PatchExtractor {
 public:
  /// Receives the patches of the sample at `position`, on the thread that made them.
  using Visitor = std::function<void(std::size_t position, ImagePatches& patches)>;
  /// Receives the readings of the samples from `first` on, in order, on the calling thread.
  using Receiver = std::function<void(std::size_t first, std::span<Reading> readings)>;

  /// `settings` must have a network.
  explicit PatchExtractor(ExtractorSettings settings);

  [[nodiscard]] const ExtractorSettings& settings() const { return settings_; }
  [[nodiscard]] const NetworkSettings& network() const { return settings_.network.value(); }

  /// The memory of the network, and of `threads` threads that each work on an image.
  [[nodiscard]] std::size_t workspace(std::size_t threads) const;
  /// How many threads can work in `bytes`, of which `others` are taken. Throws if not even one can.
  [[nodiscard]] std::size_t threads_within(std::size_t bytes, std::size_t others) const;

  /// Reads `samples` a batch at a time, at most `threads` at once. Calls `visit` for each that can be read, and then
  /// `receive` for the batch. `stage` names the progress.
  void extract(std::span<const Sample> samples, const PassOptions& options, std::size_t threads, const Visitor& visit,
               const Receiver& receive, const char* stage, Observer& observer) const;

  /// The most images in a batch, for each thread.
  static constexpr std::size_t kBatchEach = 8;

 private:
  ExtractorSettings settings_;
  std::shared_ptr<LazyTransformer> transformer_;
};

}  // namespace svmtool
