#include "features/steps/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

// Highway includes this file again for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/steps/histogram.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace svmtool::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Sets `bins[i]` to the cell of the i-th of `count` pixels.
void find_cells(const std::uint8_t* pixels, std::size_t count, const std::array<int, 3>& levels, Histogram::Bin* bins) {
  // Wider multiplications lower the clock of some processors, which slows the decoding of the next image.
  const hn::CappedTag<std::uint16_t, 16> words;
  const hn::Rebind<std::uint8_t, decltype(words)> bytes;
  const auto levels0 = hn::Set(words, static_cast<std::uint16_t>(levels[0]));
  const auto levels1 = hn::Set(words, static_cast<std::uint16_t>(levels[1]));
  const auto levels2 = hn::Set(words, static_cast<std::uint16_t>(levels[2]));
  std::size_t i = 0;
  for (; i + hn::Lanes(words) <= count; i += hn::Lanes(words)) {
    hn::Vec<decltype(bytes)> first, second, third;
    hn::LoadInterleaved3(bytes, pixels + 3 * i, first, second, third);
    const auto step0 = hn::ShiftRight<8>(hn::Mul(hn::PromoteTo(words, first), levels0));
    const auto step1 = hn::ShiftRight<8>(hn::Mul(hn::PromoteTo(words, second), levels1));
    const auto step2 = hn::ShiftRight<8>(hn::Mul(hn::PromoteTo(words, third), levels2));
    hn::StoreU(hn::Add(hn::Mul(hn::Add(hn::Mul(step2, levels1), step1), levels0), step0), words, bins + i);
  }
  for (; i < count; ++i) {
    const auto step = [&](std::size_t c) { return pixels[3 * i + c] * levels[c] / 256; };
    bins[i] = static_cast<Histogram::Bin>((step(2) * levels[1] + step(1)) * levels[0] + step(0));
  }
}

}  // namespace svmtool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace svmtool {

HWY_EXPORT(find_cells);

void Histogram::add(std::span<const Bin> bins) {
  std::size_t i = 0;
  for (; i + kCounters <= bins.size(); i += kCounters) {
    for (std::size_t k = 0; k < kCounters; ++k) ++counts_[bins[i + k]][k];
  }
  for (; i < bins.size(); ++i) ++counts_[bins[i]][0];
  total_ += bins.size();
}

std::vector<double> Histogram::shares() const {
  std::vector<double> shares(counts_.size());
  for (std::size_t bin = 0; bin < shares.size(); ++bin) {
    const auto count = std::accumulate(counts_[bin].begin(), counts_[bin].end(), std::int64_t{0});
    shares[bin] = static_cast<double>(count) / static_cast<double>(total_);
  }
  return shares;
}

std::vector<double> square_roots(std::vector<double> shares) {
  for (double& share : shares) share = std::sqrt(share);
  return shares;
}

std::vector<double> colour_histogram(const cv::Mat& pixels, const std::array<int, 3>& levels) {
  Histogram histogram(levels[0] * levels[1] * levels[2]);
  std::array<Histogram::Bin, 2048> bins{};  // A batch small enough to stay in the fastest cache.
  for (std::size_t first = 0; first < pixels.total(); first += bins.size()) {
    const std::size_t count = std::min(bins.size(), pixels.total() - first);
    HWY_DYNAMIC_DISPATCH(find_cells)(pixels.data + 3 * first, count, levels, bins.data());
    histogram.add(std::span(bins).first(count));
  }
  return histogram.shares();
}

}  // namespace svmtool
#endif
