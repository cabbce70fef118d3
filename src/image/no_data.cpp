#include "image/no_data.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "svmtool/error.hpp"

namespace svmtool {
namespace {

std::vector<bool> find_missing(const cv::Mat& samples, int colours, double no_data) {
  if (samples.depth() == CV_32F) no_data = static_cast<float>(no_data);
  const auto is_no_data = [&](double value) { return value == no_data || (std::isnan(value) && std::isnan(no_data)); };
  // A real colour may well have 0 or 255 in one band, but not -9999.
  const int least = no_data == 0 || samples.depth() == CV_8U ? colours : 1;
  std::vector<bool> missing;
  cv::Mat row;
  for (int y = 0; y < samples.rows; ++y) {
    samples.row(y).convertTo(row, CV_64F);
    for (int x = 0; x < samples.cols; ++x)
      missing.push_back(std::ranges::count_if(std::span(row.ptr<double>(0, x), colours), is_no_data) >= least);
  }
  return missing;
}

}  // namespace

void fill_no_data(cv::Mat& samples, int colours, double no_data) {
  constexpr std::size_t kRun = 16;
  const std::vector<bool> missing = find_missing(samples, colours, no_data);
  const std::size_t holes = std::count(missing.begin(), missing.end(), true);
  if (holes == missing.size()) throw Error("every pixel is no-data");
  if (holes == 0) return;

  // With few holes, some pixels are passed over between runs. With many, the pixels are used again and again.
  const std::size_t gap = std::max(kRun, kRun * (missing.size() - holes) / holes) - kRun;
  const std::size_t bytes = samples.elemSize();
  std::vector<std::uint32_t> pool;
  pool.reserve(missing.size() - holes);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    if (!missing[i]) pool.push_back(static_cast<std::uint32_t>(i));
  }
  for (std::size_t i = 0, filled = 0; i < missing.size(); ++i) {
    if (!missing[i]) continue;
    std::memcpy(samples.data + i * bytes, samples.data + pool[(filled + filled / kRun * gap) % pool.size()] * bytes,
                bytes);
    ++filled;
  }
}

}  // namespace svmtool
