#pragma once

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
/// One thread takes a picture all the way, so its features depend on nothing else. Safe to use from several threads.
class Transformer {
 public:
  /// The class token, then the mean of the patch tokens after each third of the layers; all through the final norm.
  static constexpr std::size_t kBlocks = 4;

  /// Throws if `file` is not of that shape. It is not needed afterwards.
  Transformer(const NetworkSettings& settings, const Safetensors& file);

  /// Scales `pixels`, which are 8-bit BGR, to the network's square, and returns kBlocks x width features.
  [[nodiscard]] std::vector<float> describe(const cv::Mat& pixels) const;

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

  [[nodiscard]] Matrix<float> embed(const cv::Mat& pixels) const;
  void normalise(const Norm& norm, const Matrix<float>& tokens, Matrix<float>& out) const;
  void attend(const Matrix<float>& query_key_value, Matrix<float>& out) const;

  NetworkShape shape_;
  int side_;
  Arithmetic arithmetic_;
  Linear patch_projection_;
  Matrix<float> start_;  ///< The tokens before the patches are added: the class token, the registers, the positions.
  std::vector<Layer> layers_;
  Norm last_norm_;
};

}  // namespace svmtool
