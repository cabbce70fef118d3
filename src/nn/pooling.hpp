#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "nn/transformer.hpp"

// An image's features are blocks as wide as a token: the class token after the last stage of the network, and then the
// mean of the patch tokens after each stage.
namespace svmtool {

constexpr std::size_t kPooledBlocks = 1 + Transformer::kStages;

/// Fills the blocks of `features` that come from `stage`. `features` start as zeros, and stages come in order.
inline void pool(std::size_t stage, const PatchGrid& tokens, std::span<float> features) {
  const std::size_t width = tokens.patches.cols;
  std::ranges::copy(tokens.class_token, features.begin());
  const std::span<float> mean = features.subspan((1 + stage) * width, width);
  for (std::size_t p = 0; p < tokens.patches.rows; ++p)
    std::ranges::transform(mean, tokens.patches.row(p), mean.begin(), std::plus());
  for (float& value : mean) value /= static_cast<float>(tokens.patches.rows);
}

/// The backward pass of `pool`: sets `tokens` to their gradient after `stage`, from the `gradient` of the features.
/// The first row of `tokens` is the class token, and the last `patches` rows are the patches.
inline void unpool(std::size_t stage, std::span<const float> gradient, std::size_t patches, MatrixView<float> tokens) {
  const std::size_t width = gradient.size() / kPooledBlocks;
  for (std::size_t t = 0; t < tokens.rows; ++t) {
    const bool is_class = t == 0 && stage + 1 == Transformer::kStages;
    const float share = t + patches >= tokens.rows ? 1 / static_cast<float>(patches) : is_class ? 1 : 0;
    std::ranges::transform(gradient.subspan(is_class ? 0 : (1 + stage) * width, width), &tokens(t, 0),
                           [share](float value) { return share * value; });
  }
}

}  // namespace svmtool
