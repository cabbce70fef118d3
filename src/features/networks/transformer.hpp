#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/networks/arithmetic.hpp"
#include "features/networks/linear.hpp"
#include "features/networks/safetensors.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/network.hpp"

namespace svmtool {

/// DINOv2 (Oquab et al., 2023), a plain vision transformer. Each patch of a picture becomes a token, a class token
/// and any registers go in front, and every layer then does
///
///   x += scale1 attention(norm1(x)),   x += scale2 W2 gelu(W1 norm2(x)).
///
/// A picture's features depend on no other picture, nor on the number of threads. Safe to use from several threads.
class Transformer {
 public:
  /// The class token, then the mean of the patch tokens after each third of the layers; all through the final norm.
  static constexpr std::size_t kBlocks = 4;

  /// Throws if `file` is not of that shape. It is not needed afterwards.
  Transformer(const NetworkSettings& settings, const Safetensors& file);

  /// Scales `pixels`, which are 8-bit BGR, to the network's square, and returns kBlocks x width features.
  [[nodiscard]] std::vector<float> describe(const cv::Mat& pixels) const;

  /// Scales `pixels` to `grid` patches, and returns a row of 2 x width for each, row by row: its tokens after the first
  /// and the second third of the layers, through the final norm. The work is divided among `threads`.
  [[nodiscard]] Matrix<float> describe_patches(const cv::Mat& pixels, cv::Size grid, std::size_t threads) const;

 private:
  struct Norm {
    std::vector<float> gain;
    std::vector<float> shift;
  };
  struct Layer {
    Norm norm1;
    Linear query_key_value;
    Linear attention_output;
    Norm norm2;
    Linear expand;
    Linear contract;
  };
  class Loader;
  /// Receives all tokens after a third of the layers, counted from 0, through the final norm.
  using Tap = std::function<void(std::size_t third, MatrixView<const float> tokens)>;

  [[nodiscard]] Matrix<float> start(cv::Size grid) const;
  [[nodiscard]] Matrix<float> embed(const cv::Mat& pixels, cv::Size grid) const;
  void run(Matrix<float> tokens, std::size_t thirds, std::size_t threads, const Tap& tap) const;
  void normalise(const Norm& norm, MatrixView<const float> tokens, MatrixView<float> out) const;
  void attend(MatrixView<const float> query_key_value, std::size_t first, MatrixView<float> out) const;

  NetworkShape shape_;
  cv::Size square_;  ///< In patches.
  Arithmetic arithmetic_;
  Linear patch_projection_;
  Matrix<float> leading_;         ///< The class token and the registers.
  std::vector<float> positions_;  ///< As they were trained: the class token's, then those of a square of patches.
  Matrix<float> square_start_;    ///< `start(square_)`
  std::vector<Layer> layers_;
  Norm last_norm_;
};

}  // namespace svmtool
