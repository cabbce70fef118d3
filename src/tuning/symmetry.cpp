#include "tuning/symmetry.hpp"

#include <array>
#include <opencv2/core.hpp>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "features/descriptors/descriptor.hpp"
#include "kernel/gram.hpp"
#include "learning/folds.hpp"

// It is not enough to ask whether flipping costs the frozen network any accuracy. That network was trained to ignore
// mirrors, so it mistakes left for right either way. The test here compares each image with its own flipped copy, which
// cancels all that the two share, and leaves whatever the network does see of the flip.
namespace svmtool {
namespace {

using Flip = void (*)(const cv::Mat& pixels, cv::Mat& out);

/// Between them, these two make all eight symmetries of the square.
constexpr std::array<Flip, 2> kGenerators{[](const cv::Mat& pixels, cv::Mat& out) { cv::flip(pixels, out, 1); },
                                          [](const cv::Mat& pixels, cv::Mat& out) { cv::transpose(pixels, out); }};

/// A paired test of maximum mean discrepancy (Gretton et al., 2012). `features` are those of some images x, and then of
/// their flipped copies y. With a Gaussian kernel k, each pair of images gives
///
///   h = k(xi, xj) + k(yi, yj) - k(xi, yj) - k(yi, xj).
///
/// If the class is symmetric, xi and yi could as well be swapped, which changes the sign of h. So the sum of all h,
/// over the root of the sum of their squares, has the mean 0 and the deviation 1. This returns that ratio.
double asymmetry(const Matrix<float>& features) {
  const std::size_t count = features.rows() / 2;
  const Matrix<float> squares = measure_matrix(Measure::SquaredDistance, features);
  double usual = 1e-20;
  for (std::size_t i = 0; i < 2 * count; ++i) {
    for (std::size_t j = 0; j < 2 * count; ++j) usual += squares(i, j) / static_cast<double>(4 * count * count);
  }
  const auto k = [&](std::size_t i, std::size_t j) { return std::exp(-3 * squares(i, j) / usual); };
  double sum = 0;
  double spread = 1e-20;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double h = k(i, j) + k(count + i, count + j) - k(i, count + j) - k(count + i, j);
      sum += h;
      spread += h * h;
    }
  }
  return sum / std::sqrt(spread);
}

/// Unrelated images of each stratum that has any. Few strata get more images each, since each then matters more.
std::vector<Indices> witnesses(const LabelledData& data, const Indices& rows, std::uint64_t seed) {
  const std::size_t each = std::clamp<std::size_t>(240 / data.stratum_count, 16, 64);
  Random random(seed);
  std::vector<Indices> chosen;
  for (const Indices& positions : class_members(select(data.strata, rows), data.stratum_count)) {
    const Indices members = select(rows, positions);
    if (!members.empty())
      chosen.push_back(random.sample(select(members, first_of_each(select(data.related.units, members))), each));
  }
  return chosen;
}

}  // namespace

Flips safe_flips(const LabelledData& data, const Indices& rows, const Transformer& frozen, TuningImages& images,
                 std::uint64_t seed, Observer& observer) {
  constexpr std::size_t kFewest = 8;  // The ratio cannot exceed the root of the number of pairs, here 5.3.
  constexpr double kClear = 4;
  const std::vector<Indices> strata = witnesses(data, rows, seed);
  if (std::ranges::any_of(strata, [](const Indices& members) { return members.size() < kFewest; })) return Flips::None;

  Progress progress(observer, "trying flips", strata.size());
  std::size_t allowed = kGenerators.size();
  for (const Indices& members : strata) {
    Matrix<float> features(2 * members.size(), kNetworkBlocks.size() * network_of(data.features.space)->shape.width);
    const auto describe = [&](std::size_t first, Flip flip) {
      parallel_for(members.size(), [&](std::size_t i) {
        const cv::Mat pixels = images.get(members[i]);
        cv::Mat flipped;
        if (flip != nullptr) flip(pixels, flipped);
        std::ranges::copy(describe_with_network(frozen, flip != nullptr ? flipped : pixels),
                          features.row(first + i).begin());
        progress.poll();
      });
    };
    if (allowed > 0) describe(0, nullptr);
    for (std::size_t g = 0; g < allowed; ++g) {
      describe(members.size(), kGenerators[g]);
      if (asymmetry(features) > kClear) allowed = g;
    }
    progress.advance();
  }
  return std::array{Flips::None, Flips::Mirror, Flips::All}.at(allowed);
}

}  // namespace svmtool
