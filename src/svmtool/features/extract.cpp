#include "svmtool/features/extract.hpp"

#include "svmtool/features/descriptor.hpp"

namespace svmtool {

void extract_features(const cv::Mat& pixels, std::span<const std::string> descriptors, int bins,
                      std::span<float> features) {
  for (const std::string& name : descriptors) {
    const Descriptor& descriptor = find_descriptor(name);
    const std::size_t size = descriptor.size(bins);
    descriptor.describe(pixels, bins, features.first(size));
    features = features.subspan(size);
  }
}

}  // namespace svmtool
