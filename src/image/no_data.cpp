#include "image/no_data.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "svmtool/error.hpp"

namespace svmtool {

cv::Mat find_no_data(const cv::Mat& values, int step, int count, double no_data) {
  if (values.depth() == CV_32F) no_data = static_cast<float>(no_data);
  const auto is_no_data = [&](double value) { return value == no_data || (std::isnan(value) && std::isnan(no_data)); };
  // A real colour may well have 0 or 255 in one band, but not -9999.
  const int least = no_data == 0 || values.depth() == CV_8U ? count : 1;
  cv::Mat_<std::uint8_t> missing(values.rows, values.cols / step);
  cv::Mat row;
  for (int y = 0; y < missing.rows; ++y) {
    values.row(y).convertTo(row, CV_64F);
    for (int x = 0; x < missing.cols; ++x)
      missing(y, x) =
          std::ranges::count_if(std::span(row.ptr<double>(0, x * step), count), is_no_data) >= least ? 255 : 0;
  }
  return missing;
}

void fill_no_data(cv::Mat& samples, const cv::Mat& missing_pixels) {
  constexpr std::size_t kRun = 16;
  const std::span missing(missing_pixels.data, missing_pixels.total());
  const std::size_t holes = missing.size() - std::ranges::count(missing, 0);
  if (holes == missing.size()) throw Error("every pixel is no-data", "", {Diagnosis::NoData});
  if (holes == 0) return;

  // With few holes, some pixels are passed over between runs. With many, the pixels are used again and again.
  const std::size_t gap = std::max(kRun, kRun * (missing.size() - holes) / holes) - kRun;
  const std::size_t bytes = samples.elemSize();
  std::vector<std::uint32_t> pool;
  pool.reserve(missing.size() - holes);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    if (missing[i] == 0) pool.push_back(static_cast<std::uint32_t>(i));
  }
  for (std::size_t i = 0, filled = 0; i < missing.size(); ++i) {
    if (missing[i] == 0) continue;
    std::memcpy(samples.data + i * bytes, samples.data + pool[(filled + filled / kRun * gap) % pool.size()] * bytes,
                bytes);
    ++filled;
  }
}

}  // namespace svmtool
