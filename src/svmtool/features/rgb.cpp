#include <vector>

#include "svmtool/features/descriptor.hpp"

namespace svmtool {
namespace {

std::size_t size(int bins) { return static_cast<std::size_t>(bins) * bins * bins; }

void describe(const cv::Mat& pixels, int bins, std::span<float> block) {
  const auto level = [bins](int value) { return value * bins / 256; };
  std::vector<std::size_t> counts(block.size());
  for (const cv::Vec3b& bgr : std::span(pixels.ptr<cv::Vec3b>(), pixels.total())) {
    ++counts[(level(bgr[2]) * bins + level(bgr[1])) * bins + level(bgr[0])];
  }
  for (std::size_t i = 0; i < block.size(); ++i) {
    block[i] = static_cast<float>(static_cast<double>(counts[i]) / static_cast<double>(pixels.total()));
  }
}

}  // namespace

Descriptor rgb_descriptor() { return {"rgb", size, 0.1, describe}; }

}  // namespace svmtool
