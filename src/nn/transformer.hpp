#pragma once

#include <array>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

#include "base/views.hpp"
#include "graph/scaling.hpp"
#include "nn/adapters.hpp"
#include "nn/arithmetic.hpp"
#include "nn/linear.hpp"
#include "nn/safetensors.hpp"
#include "nn/settings.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/network.hpp"

namespace svmtool {

/// The tokens of one image at some depth of the network, after the final layer norm. Each has `width` values.
struct PatchGrid {
  std::span<const float> class_token;
  MatrixView<const float> patches;  ///< A row for each patch, in reading order.
};

/// A PatchGrid within a Graph, for a batch of images.
struct SymbolicTokens {
  Symbol class_token;  ///< batch x width
  Symbol patches;      ///< batch x patches x width
};

/// DINOv2 (Oquab et al., 2023), a plain vision transformer. Each patch of an image becomes a token, a class token
/// and any registers go in front, and every layer then does
///
///   x += scale1 attention(norm1(x)),   x += scale2 W2 gelu(W1 norm2(x)).
///
/// An image's tokens depend on no other image, nor on the number of threads. Safe to use from several threads.
class Transformer {
 public:
  /// The layers are divided into this many stages of equal depth.
  static constexpr std::size_t kStages = 3;

  /// Receives the output of a stage, counted from 0. The views last only for the call.
  using StageReceiver = std::function<void(std::size_t stage, const PatchGrid& tokens)>;

  /// Throws if the tensors of `file` do not have the shape in `settings`. The file is not needed afterwards. Any
  /// adapters are merged into the weights.
  Transformer(const NetworkSettings& settings, const Safetensors& file);

  /// The grid of patches that the `side` of the settings gives.
  [[nodiscard]] cv::Size square() const { return square_; }

  /// Scales `pixels`, which are 8-bit BGR, to `grid` patches, and runs the first `stages` on `threads` threads.
  void forward(const cv::Mat& pixels, cv::Size grid, std::size_t stages, std::size_t threads,
               const StageReceiver& receive) const;
  /// Writes the forward pass into the graph of `images`, which are RGB, and returns the output of each stage. The
  /// default `grid` is `square()`.
  [[nodiscard]] std::vector<SymbolicTokens> forward(const Symbol& images, const std::optional<SymbolicSize>& grid,
                                                    std::size_t stages) const;

 private:
  friend class AdaptedNetwork;  // It runs the same layers, with its adapters beside them.

  struct Norm {
    std::vector<float> gain;
    std::vector<float> shift;
  };
  struct Layer {
    Norm norm1;
    Norm norm2;
    std::array<Linear, kLayerMaps> maps;
  };
  class Loader;

  [[nodiscard]] Matrix<float> start(cv::Size grid) const;
  /// The position embeddings of the patches, resampled to `grid` as in `start`, for an export.
  [[nodiscard]] Symbol positions(Graph& graph, const std::optional<SymbolicSize>& grid) const;
  [[nodiscard]] Matrix<float> embed(const cv::Mat& pixels, cv::Size grid) const;
  void normalise(const Norm& norm, MatrixView<const float> tokens, MatrixView<float> out) const;
  /// The number of layers that have run at the end of `stage`.
  [[nodiscard]] std::size_t layers_up_to(std::size_t stage) const {
    return ((stage + 1) * layers_.size() + kStages - 1) / kStages;
  }
  /// Applies the final norm to `tokens`. The result is a view of `buffer`.
  [[nodiscard]] PatchGrid output(const Matrix<float>& tokens, MatrixView<float> buffer) const;
  void attend(MatrixView<const float> query_key_value, std::size_t first, MatrixView<float> out) const;

  NetworkShape shape_;
  cv::Size square_;
  Arithmetic arithmetic_;
  Linear patch_projection_;
  Matrix<float> leading_;         ///< The class token and the registers.
  std::vector<float> positions_;  ///< The trained position embeddings: the class token's, then the patches'.
  Matrix<float> square_start_;    ///< `start(square_)`
  std::vector<Layer> layers_;
  Norm last_norm_;
};

/// Scales `pixels` as the network does: each axis is shrunk by averaging, or enlarged bicubically.
cv::Mat scaled_to(cv::Mat pixels, cv::Size wanted);

/// A fault of the weights, which must not be taken for a fault of the image that showed it.
struct BrokenNetwork : Error {
  using Error::Error;
};

/// Throws BrokenNetwork unless the `values` that came out of `network` can be features.
void require_no_overflow(std::span<const float> values, const NetworkSettings& network);

}  // namespace svmtool
