#include "features/patches.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <utility>
#include <vector>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "data/sample.hpp"
#include "features/feature_space.hpp"
#include "image/fingerprint.hpp"
#include "nn/arithmetic.hpp"
#include "nn/settings.hpp"
#include "nn/transformer.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kDecodingBytes = 40 * kMebibyte;  // Set aside for each thread.

/// A row holds two stages: the early one sees texture, the later one shape. Each gets unit length, so they weigh alike.
Tokens quantised(Matrix<float> patches) {
  Tokens tokens(patches.rows(), patches.cols());
  cv::Mat halves(static_cast<int>(2 * patches.rows()), static_cast<int>(patches.cols() / 2), CV_32F,
                 patches.values().data());
  for (int h = 0; h < halves.rows; ++h) cv::normalize(halves.row(h), halves.row(h));
  for (std::size_t p = 0; p < patches.rows(); ++p) quantise(patches.row(p), tokens.row(p).data());
  return tokens;
}

}  // namespace

std::size_t most_patches(const NetworkSettings& network) {
  constexpr std::size_t kMaxSquares = 3;
  return std::min<std::size_t>(kMaxSquares * network.grid_area(), kMaxPatches * kMaxPatches);
}

cv::Size patch_grid(cv::Size size, const NetworkSettings& network) {
  const auto [shorter, longer] = std::minmax(size.width, size.height);
  const double aspect = static_cast<double>(longer) / shorter;
  const auto most = static_cast<int>(most_patches(network));
  const auto side = static_cast<int>(network.grid_side());
  const int across = std::clamp(static_cast<int>(std::sqrt(most / aspect)), 1, side);
  const int along = std::min(cvRound(across * aspect), most / across);
  return size.width < size.height ? cv::Size(across, along) : cv::Size(along, across);
}

PatchExtractor::PatchExtractor(ExtractorSettings settings)
    : settings_(std::move(settings)), transformer_(std::make_shared<LazyTransformer>()) {}

std::size_t PatchExtractor::workspace(std::size_t threads) const {
  const NetworkShape& shape = network().shape;
  const std::size_t loaded = network_bytes(network());
  const std::size_t activations = most_patches(network()) * (10 * shape.width + 2 * shape.hidden) * sizeof(float);
  const std::size_t batch = kBatchEach * most_patches(network()) * token_size(network());
  constexpr std::size_t kProgram = 40 * kMebibyte;

  return kProgram + loaded + threads * (activations + batch + kDecodingBytes);
}

std::size_t PatchExtractor::threads_within(std::size_t bytes, std::size_t others) const {
  require_memory("comparing patches", workspace(1) + others, bytes);
  return std::min(thread_count(), (bytes - others - workspace(0)) / (workspace(1) - workspace(0)));
}

void PatchExtractor::extract(std::span<const Sample> samples, const PassOptions& options, std::size_t threads,
                             const Visitor& visit, const Receiver& receive, const char* stage,
                             Observer& observer) const {
  if (samples.empty()) return;
  const Transformer& transformer = transformer_->get(network(), options.network, observer);
  DecodeOptions decode = settings_.decode;
  decode.max_pixels = options.max_pixels.value_or(decode.max_pixels);
  decode.memory = options.memory.bytes;
  decode.memory_held = options.memory.held + workspace(1) - kDecodingBytes;
  SampleReader reader(decode);
  Progress progress(observer, stage, samples.size());

  for (std::size_t first = 0; first < samples.size(); first += kBatchEach * threads) {
    std::vector<Reading> readings(std::min(kBatchEach * threads, samples.size() - first));
    // A camera's frames come one by one, and each then gets all the threads.
    const std::size_t threads_each = std::max<std::size_t>(1, thread_count() / readings.size());
    const auto read_one = [&](std::size_t i) {
      ImagePatches patches;
      try {
        patches.image = reader.read(samples[first + i]);
      } catch (const Error& error) {
        readings[i].failure = error;
        return progress.advance();
      }
      readings[i] = {.content = pixel_hash(patches.image),
                     .seen = patches.image.seen,
                     .size = patches.image.full_size,
                     .layers = patches.image.layers};
      if (options.fingerprints) readings[i].fingerprint = fingerprint_of(patches.image.pixels);
      patches.grid = patch_grid(patches.image.full_size, network());
      Matrix<float> values(patches.grid.area(), token_size(network()));
      transformer.forward(patches.image.pixels, patches.grid, 2, threads_each,
                          [&](std::size_t done, const PatchGrid& tokens) {
                            for (std::size_t p = 0; p < values.rows(); ++p)
                              std::ranges::copy(tokens.patches.row(p), &values(p, done * tokens.patches.cols));
                          });
      require_no_overflow(values.values(), network());
      patches.tokens = quantised(std::move(values));
      visit(first + i, patches);
      progress.advance();
    };
    parallel_for(readings.size(), read_one, threads);
    receive(first, readings);
  }
}

}  // namespace svmtool
