#include "training/near_copies.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <unordered_set>
#include <utility>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "kernel/measure.hpp"
#include "svmtool/kernel.hpp"
#include "training/training_set.hpp"

namespace svmtool {
namespace {

constexpr int kSide = 128;
constexpr int kLowFrequencies = 24;
constexpr double kAmplitude = 127;

/// The most pictures of one part that can be told from those of others, as in a burst of frames.
constexpr std::size_t kLongestBurst = 32;

/// Those of `candidates` that are near-copies of `picture`. Parts of one design agree to some degree, so a copy must
/// also stand out from the last candidate that could still be one.
Indices copies_among(const Fingerprint& picture, const Indices& candidates, std::span<const Fingerprint> all) {
  constexpr double kLeastAgreement = 0.55;
  constexpr double kLead = 0.35;  // Of the way from that candidate's agreement to 1.
  if (candidates.empty()) return {};
  std::vector<std::pair<double, std::size_t>> ranked;
  for (const std::size_t other : candidates) ranked.emplace_back(picture.agreement(all[other]), other);
  std::ranges::sort(ranked, std::greater());
  const double usual = ranked[std::min(kLongestBurst, (all.size() + 1) / 2) - 1].first;
  Indices copies;
  for (const auto& [agreement, other] : ranked) {
    if (agreement > std::max(kLeastAgreement, std::lerp(usual, 1.0, kLead))) copies.push_back(other);
  }
  return copies;
}

/// Each picture is compared in full with the few whose outlines are nearest.
std::vector<Indices> find_copies(std::span<const Fingerprint> all, Observer& observer) {
  const std::size_t n = all.size();
  Matrix<float> outlines(n, all.front().outline().size());
  for (std::size_t i = 0; i < n; ++i) std::ranges::copy(all[i].outline(), outlines.row(i).begin());
  const PackedRows packed(outlines);
  std::vector<Indices> copies(n);
  Progress progress(observer, "finding near-copies", n);
  parallel_chunks(n, 8, [&](std::size_t first, std::size_t count) {
    Matrix<float> squares(count, n);
    measure_rows(Measure::SquaredDistance, outlines.view().row_range(first, count), packed, 0, n, squares.view());
    for (std::size_t i = 0; i < count; ++i) {
      Indices others = all_indices(n);
      std::erase(others, first + i);
      const auto end = others.begin() + std::min(others.size(), 3 * kLongestBurst / 2);
      std::ranges::partial_sort(others, end, {}, [&](std::size_t j) { return std::pair(squares(i, j), j); });
      copies[first + i] = copies_among(all[first + i], {others.begin(), end}, all);
    }
    progress.advance(count);
  });
  return copies;
}

}  // namespace

Fingerprint::Fingerprint(const cv::Mat& pixels) {
  cv::Mat grey;
  cv::cvtColor(pixels, grey, cv::COLOR_BGR2GRAY);
  cv::resize(grey, grey, {kSide, kSide}, 0, 0, cv::INTER_AREA);
  grey.convertTo(grey, CV_32F, 1, -cv::mean(grey)[0]);
  // Without a window, the picture's borders would be its strongest edges, and never shift.
  cv::Mat window;
  cv::createHanningWindow(window, grey.size(), CV_32F);
  cv::Mat_<cv::Vec2f> spectrum;
  cv::dft(grey.mul(window), spectrum, cv::DFT_COMPLEX_OUTPUT);
  for (int y = -kLowFrequencies; y < kLowFrequencies; ++y) {
    for (int x = 0; x < kLowFrequencies; ++x)
      outline_.push_back(static_cast<float>(std::log1p(cv::norm(spectrum((y + kSide) % kSide, x)))));
  }
  for (cv::Vec2f& wave : spectrum) wave /= cv::norm(wave) + 1e-3;
  cv::Mat detail;
  cv::idft(spectrum, detail, cv::DFT_REAL_OUTPUT | cv::DFT_SCALE);
  cv::dft(detail, detail);
  detail.convertTo(phases_, CV_8S, kAmplitude);
}

double Fingerprint::agreement(const Fingerprint& other) const {
  cv::Mat_<float> shifts;
  cv::mulSpectrums(cv::Mat_<float>(phases_), cv::Mat_<float>(other.phases_), shifts, 0, /*conjB=*/true);
  cv::idft(shifts, shifts, cv::DFT_SCALE);
  cv::Point best;
  cv::minMaxLoc(shifts, nullptr, nullptr, nullptr, &best);
  // A shift between two whole ones spreads the peak over its neighbours.
  double squares = 0;
  for (int y = best.y - 1; y <= best.y + 1; ++y) {
    for (int x = best.x - 1; x <= best.x + 1; ++x)
      squares += std::pow(shifts((y + kSide) % kSide, (x + kSide) % kSide), 2);
  }
  return std::sqrt(squares) / (kAmplitude * kAmplitude);
}

NearCopies::NearCopies(std::span<const Sample> samples, std::span<const Fingerprint> fingerprints, Observer& observer)
    : units_(find_units(samples, /*has_copies=*/true)), alike_(samples.size()) {
  std::unordered_set<std::uint64_t> seen;
  Indices distinct;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (seen.insert(samples[i].content).second) distinct.push_back(i);
  }
  const std::vector<Indices> copies = find_copies(select(fingerprints, distinct), observer);
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    for (const std::size_t j : copies[i]) {
      alike_[units_[distinct[i]]].push_back(units_[distinct[j]]);
      alike_[units_[distinct[j]]].push_back(units_[distinct[i]]);
    }
  }
  for (Indices& others : alike_) std::ranges::sort(others);
}

bool seem_one_part(std::span<const Fingerprint> fingerprints) {
  constexpr double kSameButNoise = 0.9;
  const std::size_t n = fingerprints.size();
  const std::size_t pairs = std::min<std::size_t>(n, 32);
  std::size_t same = 0;
  for (std::size_t k = 0; k < pairs; ++k) {
    const std::size_t i = k * n / pairs;
    same += fingerprints[i].agreement(fingerprints[(i + n / 2) % n]) > kSameButNoise ? 1 : 0;
  }
  return n > 1 && 3 * same > pairs;
}

bool NearCopies::together(std::size_t a, std::size_t b) const {
  return units_[a] == units_[b] || std::ranges::binary_search(alike_[units_[a]], units_[b]);
}

Indices NearCopies::one_of_each() const {
  Indices firsts;
  const auto is_taken = [&](std::size_t other) { return std::ranges::binary_search(firsts, other); };
  for (std::size_t i = 0; i < units_.size(); ++i) {
    if (units_[i] == i && std::ranges::none_of(alike_[i], is_taken)) firsts.push_back(i);
  }
  return firsts;
}

}  // namespace svmtool
