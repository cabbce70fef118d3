#include "svmtool/features/extract.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "svmtool/features/descriptor.hpp"
#include "svmtool/features/picture.hpp"

namespace svmtool {

void extract_features(const cv::Mat& pixels, std::span<const std::string> descriptors, int bins,
                      std::span<float> features) {
  const std::vector<Descriptor> table = descriptor_table(bins);
  Picture picture(pixels);
  std::vector<double> values;
  values.reserve(features.size());
  for (const std::string& name : descriptors) {
    const std::vector<double> block = find_descriptor(table, name).describe(picture);
    values.insert(values.end(), block.begin(), block.end());
  }
  if (values.size() != features.size()) throw std::invalid_argument("the feature vector does not fit its descriptors");
  std::ranges::transform(values, features.begin(), [](double value) { return static_cast<float>(value); });
}

}  // namespace svmtool
