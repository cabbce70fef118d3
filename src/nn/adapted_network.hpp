#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "nn/adapters.hpp"
#include "nn/linear.hpp"
#include "nn/transformer.hpp"

namespace svmtool {

/// A frozen transformer with adapters that are still being learned: the forward pass, and the backward pass that gives
/// the adapters' gradient. The weights get no gradient, so going back through a map takes one large product, as going
/// forwards does.
///
/// The parameters are the adapters with each column of `up` in units of the size of that output's weights. One learning
/// rate then suits all layers, whose sizes differ a hundredfold.
///
/// `forward` and `backward` are safe to use from several threads, each with a tape of its own.
class AdaptedNetwork {
 public:
  /// What the forward pass of one image keeps for the backward pass, and the buffers in which the latter works.
  struct Tape {
    struct Layer {
      Matrix<float> before_attention;  ///< The tokens that enter the layer.
      Matrix<float> before_perceptron;
      Matrix<float> query_key_value;
      Matrix<float> gelu_slopes;
      std::array<Matrix<float>, kLayerMaps> inputs;
      std::array<Matrix<float>, kLayerMaps> codes;  ///< input x down'
    };

    std::vector<Layer> layers;
    Matrix<float> tokens;  ///< After the last layer.
    /// The gradients of the tokens, and of the activations inside a layer.
    Matrix<float> grad_tokens, grad_narrow, grad_query_key_value, grad_wide;
  };

  /// Keeps a view: `frozen` must outlive it. Call `set` before the first pass.
  explicit AdaptedNetwork(const Transformer& frozen);

  /// Parameters that change nothing yet: `down` is random, and `up` is zero.
  [[nodiscard]] std::vector<float> initial_parameters(std::uint64_t seed) const;
  void set(std::span<const float> parameters);
  /// The adapters that the parameters stand for, as a model stores them.
  [[nodiscard]] const std::vector<float>& adapters() const { return adapters_; }

  [[nodiscard]] Tape make_tape() const;
  /// The memory of a tape, for a network with these `settings`.
  [[nodiscard]] static std::size_t tape_bytes(const NetworkSettings& settings);

  /// The pooled features of `pixels`, which are 8-bit BGR.
  std::vector<float> forward(const cv::Mat& pixels, Tape& tape) const;
  /// Sets `grad_parameters` from the gradient of the features that `forward` last returned with this tape.
  void backward(std::span<const float> grad_features, Tape& tape, std::span<float> grad_parameters) const;

 private:
  struct Map {
    const Linear* frozen = nullptr;
    AdapterPlace place{};
    std::vector<float> units{};  ///< One for each output.
    Linear transpose{};          ///< (W / units)'. The division keeps 8 bits from rounding a small output away.
    Matrix<float> down_transposed{};
    Matrix<float> up_transposed{};  ///< Taken from the parameters, so it is divided by `units` too.
  };

  [[nodiscard]] const Map& map(std::size_t layer, LayerMap which) const { return maps_[layer * kLayerMaps + which]; }
  void apply(std::size_t layer, LayerMap which, Tape& tape, Matrix<float>& out, Epilogue::Step step) const;
  void apply_backwards(std::size_t layer, LayerMap which, const Tape& tape, const Matrix<float>& grad_output,
                       Matrix<float>& grad_input, std::span<float> grad_parameters) const;
  void normalise_backwards(const Transformer::Norm& norm, const Matrix<float>& tokens, Tape& tape) const;
  void attend_backwards(const Matrix<float>& query_key_value, Tape& tape) const;

  const Transformer& frozen_;
  const Arithmetic& arithmetic_;
  std::vector<Map> maps_;
  std::vector<float> adapters_;
};

}  // namespace svmtool
