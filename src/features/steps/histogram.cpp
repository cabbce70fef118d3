#include "features/steps/histogram.hpp"

#include <cmath>
#include <numeric>

namespace svmtool {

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

void append_roots(std::span<const double> shares, std::vector<double>& block) {
  for (const double share : shares) block.push_back(std::sqrt(share));
}

}  // namespace svmtool
