#include "tuning/symmetry.hpp"

#include <array>
#include <complex>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "features/descriptors/descriptor.hpp"
#include "kernel/gram.hpp"
#include "related/related.hpp"

// It is not enough to ask whether flipping costs the frozen network any accuracy. That network was trained to ignore
// mirrors, so it mistakes left for right either way. The test here compares each image x with its own flipped copy y,
// which cancels all that the two share. For some kernel k, each pair of images then gives
//
//   h = k(xi, xj) + k(yi, yj) - k(xi, yj) - k(yi, xj),
//
// and the sum of all h is the maximum mean discrepancy (Gretton et al., 2012) between the images and their copies. If
// the class is symmetric, any xi and yi could as well be swapped, which changes the sign of their h.
namespace svmtool {
namespace {

/// One test of symmetry. `describe` makes a vector of an image, and `pairs` computes every h from the vectors of all x,
/// followed by those of all y.
struct Witness {
  std::function<std::vector<float>(const cv::Mat&)> describe;
  Matrix<double> (*pairs)(const Matrix<float>& vectors);
};

cv::Mat1f grey_square(const cv::Mat& pixels, int side) {
  cv::Mat grey;
  cv::cvtColor(scaled_to(pixels, {side, side}), grey, cv::COLOR_BGR2GRAY);
  return grey;
}

/// How much lighter each place is than its surroundings. This reveals a shape that has a fixed place in the frame.
std::vector<float> relief(const cv::Mat& pixels) {
  const cv::Mat1f grey = grey_square(pixels, 16);
  cv::Mat1f detail;
  cv::blur(grey, detail, {5, 5});
  cv::subtract(grey, detail, detail);
  return {detail.begin(), detail.end()};
}

/// The first Fourier terms of the directions in which the image gets lighter. They show a shape that may lie anywhere.
std::vector<float> edge_directions(const cv::Mat& pixels) {
  constexpr std::size_t kTerms = 6;
  cv::Mat1f grey = grey_square(pixels, 64);
  cv::GaussianBlur(grey, grey, {}, 1);
  std::vector<float> terms(2 * kTerms);
  for (int y = 1; y + 1 < grey.rows; ++y) {
    for (int x = 1; x + 1 < grey.cols; ++x) {
      const std::complex<float> slope(grey(y, x + 1) - grey(y, x - 1), grey(y + 1, x) - grey(y - 1, x));
      std::complex<float> term = std::norm(slope);
      for (std::size_t k = 0; k < kTerms; ++k) {
        term *= slope / (std::abs(slope) + 1e-6F);
        terms[2 * k] += term.real();
        terms[2 * k + 1] += term.imag();
      }
    }
  }
  return terms;
}

/// With a linear kernel, h is (xi - yi).(xj - yj). Each difference gets unit length, so that all images count alike.
Matrix<double> linear_pairs(const Matrix<float>& vectors) {
  const auto count = static_cast<int>(vectors.rows() / 2);
  const cv::Mat1f all =
      cv::Mat1f(std::vector(vectors.values().begin(), vectors.values().end()), true).reshape(1, 2 * count);
  cv::Mat1f differences;
  cv::subtract(all.rowRange(0, count), all.rowRange(count, 2 * count), differences);
  for (int i = 0; i < count; ++i) cv::normalize(differences.row(i), differences.row(i));
  Matrix<double> h(count, count);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < i; ++j) h(i, j) = differences.row(i).dot(differences.row(j));
  }
  return h;
}

/// A Gaussian kernel compares like with like, and so also sees a class that comes in several poses.
Matrix<double> gaussian_pairs(const Matrix<float>& vectors) {
  const std::size_t count = vectors.rows() / 2;
  const Matrix<float> squares = measure_matrix(Measure::SquaredDistance, vectors);
  double usual = 1e-20;
  for (std::size_t i = 0; i < 2 * count; ++i)
    usual += std::accumulate(&squares(i, 0), &squares(i, 0) + 2 * count, 0.0) / static_cast<double>(4 * count * count);
  const auto k = [&](std::size_t i, std::size_t j) { return std::exp(-3 * squares(i, j) / usual); };
  Matrix<double> h(count, count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) h(i, j) = k(i, j) + k(count + i, count + j) - k(i, count + j) - k(count + i, j);
  }
  return h;
}

/// Whether the sum of `h` is larger than with any of many random swaps. Only the part below its diagonal is set.
bool is_asymmetric(const Matrix<double>& h) {
  constexpr std::size_t kDraws = 2000;
  Random random(0);
  std::vector<std::size_t> swapped(h.rows());
  for (std::size_t draw = 0; draw < kDraws; ++draw) {
    for (std::size_t& choice : swapped) choice = random.below(2);
    if (std::ranges::min(swapped) == std::ranges::max(swapped)) continue;
    double lost = 0;
    for (std::size_t i = 0; i < h.rows(); ++i) {
      for (std::size_t j = 0; j < i; ++j) lost += swapped[i] != swapped[j] ? h(i, j) : 0;
    }
    if (lost <= 0) return false;
  }
  return true;
}

/// `pixels` after the one flip that `flips` adds to the previous value of Flips.
cv::Mat flipped(const cv::Mat& pixels, Flips flips) {
  cv::Mat out;
  if (flips == Flips::Mirror) cv::flip(pixels, out, 1);
  if (flips == Flips::All) cv::transpose(pixels, out);  // With the mirror, this makes all eight symmetries.
  return flips == Flips::None ? pixels : out;
}

/// The most flips, up to `most`, under which `witness` finds the `images` of one class symmetric.
Flips symmetries(const Witness& witness, const std::vector<cv::Mat>& images, Flips most, const Progress& progress) {
  std::vector<std::vector<float>> described(2 * images.size());
  Flips allowed = Flips::None;
  for (const Flips flips : {Flips::None, Flips::Mirror, Flips::All}) {
    if (flips > most || most == Flips::None) break;
    parallel_for(images.size(), [&](std::size_t i) {
      described[flips == Flips::None ? i : images.size() + i] = witness.describe(flipped(images[i], flips));
      progress.poll();
    });
    if (flips == Flips::None) continue;
    Matrix<float> vectors(described.size(), described.front().size());
    for (std::size_t i = 0; i < described.size(); ++i) std::ranges::copy(described[i], &vectors(i, 0));
    if (is_asymmetric(witness.pairs(vectors))) break;
    allowed = flips;
  }
  return allowed;
}

/// Samples unrelated rows from each stratum that has any. The fewer the strata, the more rows each one gets.
std::vector<Indices> rows_to_try(const LabelledData& data, const Indices& rows, std::uint64_t seed) {
  const std::size_t each = std::clamp<std::size_t>(240 / data.stratum_count, 20, 64);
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
  constexpr std::size_t kFewest = 12;  // Fewer images have fewer ways to be swapped than the test draws.
  const std::vector<Indices> strata = rows_to_try(data, rows, seed);
  if (std::ranges::any_of(strata, [](const Indices& members) { return members.size() < kFewest; })) return Flips::None;

  // The network may be blind to just the shape that tuning is to teach it, so plain pixels are asked too.
  const std::array<Witness, 3> witnesses{
      {{relief, linear_pairs},
       {edge_directions, linear_pairs},
       {[&](const cv::Mat& pixels) { return describe_with_network(frozen, pixels); }, gaussian_pairs}}};
  Progress progress(observer, "trying flips", strata.size());
  Flips allowed = Flips::All;
  for (const Indices& members : strata) {
    std::vector<cv::Mat> pixels(allowed == Flips::None ? 0 : members.size());
    parallel_for(pixels.size(), [&](std::size_t i) { pixels[i] = images.get(members[i]); });
    for (const Witness& witness : witnesses) allowed = symmetries(witness, pixels, allowed, progress);
    progress.advance();
  }
  return allowed;
}

}  // namespace svmtool
