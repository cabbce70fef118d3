#include "features/steps/responses.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <numbers>

namespace svmtool {
namespace {

int reach_at(int scale) { return 1 << (scale - 1); }

template <int Bits>
Samples shifted_right(const Plane& plane) {
  return sample_rows(plane.size(), [&](int y) { return [row = plane.row(y)](int x) { return row[x] >> Bits; }; });
}

/// The sum of the two neighbours at +-`a`, minus that of the two at +-`b`, over `Divisor`.
template <int Divisor>
Samples saddle(const Plane& plane, cv::Point a, cv::Point b) {
  return sample_rows(plane.size(), [&](int y) {
    const auto at = [&](cv::Point offset) { return plane.row(y + offset.y) + offset.x; };
    return [p = at(a), q = at(-a), r = at(b), s = at(-b)](int x) {
      return static_cast<Plane::Value>(p[x] + q[x] - r[x] - s[x]) / Divisor;
    };
  });
}

constexpr double kMinVariance = 40;

/// Fills the lower triangle. The sums are exact, so n sum(xy) - sum(x) sum(y) loses nothing to cancellation.
Eigen::MatrixXd covariance_matrix(std::span<const Samples> variables) {
  const auto size = static_cast<Eigen::Index>(variables.size());
  const auto n = static_cast<std::int64_t>(variables.front().size());
  const Samples ones(n, 1);
  std::vector<std::int64_t> sums(size);
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    sums[i] = sum_of_products(variables[i], ones);
    for (Eigen::Index j = 0; j <= i; ++j) {
      const std::int64_t scaled = n * sum_of_products(variables[i], variables[j]) - sums[i] * sums[j];
      covariance(i, j) = static_cast<double>(scaled) / static_cast<double>(n * n);
    }
  }
  return covariance;
}

/// The eigensolver's last bits depend on the processor and the maths library. Rounding to 2^-16 drops them.
double rounded(double value) { return std::floor(value * 0x1p16 + 0.5) * 0x1p-16; }

}  // namespace

Samples values_of(const Plane& plane) { return shifted_right<0>(plane); }

Samples colour_of(const Plane& plane, Channel channel) {
  return channel == Channel::kLuma ? shifted_right<3>(plane) : shifted_right<1>(plane);
}

std::vector<Samples> colours(DescribedImage& image) {
  std::vector<Samples> channels;
  channels.reserve(kChannels.size());
  for (const Channel channel : kChannels) channels.push_back(colour_of(image.smooth(channel, 1), channel));
  return channels;
}

Samples difference(const Plane& fine, const Plane& coarse) {
  return sample_rows(fine.size(),
                     [&](int y) { return [a = fine.row(y), b = coarse.row(y)](int x) { return a[x] - b[x]; }; });
}

Samples band_pass(DescribedImage& image, Channel channel, int scale) {
  return difference(image.smooth(channel, scale - 1), image.smooth(channel, scale));
}

Samples slope(DescribedImage& image, Channel channel, int scale, cv::Point direction) {
  const Plane& plane = image.smooth(channel, scale);
  const cv::Point offset = direction * reach_at(scale);
  return sample_rows(plane.size(), [&](int y) {
    const Plane::Value* ahead = plane.row(y + offset.y) + offset.x;
    const Plane::Value* behind = plane.row(y - offset.y) - offset.x;
    return [=](int x) { return ahead[x] - behind[x]; };
  });
}

Samples edge_strength(DescribedImage& image, Channel channel, int scale) {
  return magnitudes(slope(image, channel, scale, {1, 0}), slope(image, channel, scale, {0, 1}));
}

Samples line_strength(DescribedImage& image, Channel channel, int scale) {
  // The Hessian's eigenvalues differ by the length of (f_xx - f_yy, 2 f_xy).
  const Plane& plane = image.smooth(channel, scale);
  const int d = reach_at(scale);
  return magnitudes(saddle<1>(plane, {d, 0}, {0, d}), saddle<2>(plane, {d, d}, {d, -d}));
}

std::vector<double> log_covariance(std::span<const Samples> variables) {
  // With C = V diag(w) V', the logarithm is V diag(log(1 + w / r)) V'.
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance_matrix(variables));
  const Eigen::MatrixXd& vectors = solver.eigenvectors();
  const Eigen::VectorXd logs = (solver.eigenvalues().array() / kMinVariance).log1p();
  const Eigen::MatrixXd scaled = vectors * logs.asDiagonal();

  std::vector<double> triangle;
  triangle.reserve(triangle_size(variables.size()));
  for (Eigen::Index i = 0; i < vectors.rows(); ++i) {
    for (Eigen::Index j = i; j < vectors.rows(); ++j) {
      triangle.push_back(rounded(scaled.row(i).dot(vectors.row(j)) * (i == j ? 1 : std::numbers::sqrt2)));
    }
  }
  return triangle;
}

}  // namespace svmtool
