// The network's pooled tokens: see nn/pooling.hpp.

#include "features/descriptors/descriptor.hpp"
#include "nn/pooling.hpp"

namespace svmtool {

static_assert(kNetworkBlocks.size() == kPooledBlocks);

std::vector<float> describe_with_network(const Transformer& transformer, const cv::Mat& pixels,
                                         MatrixView<float> patches) {
  std::vector<float> features;
  transformer.forward(pixels, transformer.square(), Transformer::kStages, 1,
                      [&](std::size_t stage, const PatchGrid& tokens) {
                        features.resize(kPooledBlocks * tokens.patches.cols);
                        pool(stage, tokens, features);
                        for (std::size_t p = 0; p < patches.rows; ++p)
                          std::ranges::copy(tokens.patches.row(p), &patches(p, stage * tokens.patches.cols));
                      });
  return features;
}

}  // namespace svmtool
