#include "pixels/least_squares.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>
#include <unordered_set>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "base/random.hpp"
#include "nn/linear.hpp"

namespace svmtool {
namespace {

cv::Mat rows_at(const cv::Mat& rows, std::span<const std::size_t> positions) {
  cv::Mat some(static_cast<int>(positions.size()), rows.cols, rows.type());
  for (int i = 0; i < some.rows; ++i) rows.row(static_cast<int>(positions[i])).copyTo(some.row(i));
  return some;
}

void fit_scaling(const cv::Mat& rows, const LeastSquares::Options& options, LandmarkMachine& machine) {
  constexpr std::size_t kEnough = 4000;
  const Indices some = Random(options.seed).sample(all_indices(rows.rows), kEnough);
  Matrix<float> columns = as_columns(rows_at(rows, some));
  double total = 0;
  for (std::size_t k = 0; k < columns.rows(); ++k) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(cv::Mat(1, static_cast<int>(some.size()), CV_32F, &columns(k, 0)), mean, deviation);
    const double gain = options.emphasis.empty() ? 1 : deviation[0] < 1e-5 ? 0 : options.emphasis[k] / deviation[0];
    machine.means.push_back(static_cast<float>(mean[0]));
    machine.gains.push_back(static_cast<float>(gain));
    total += std::pow(gain * deviation[0], 2);
  }
  for (float& gain : machine.gains) gain *= static_cast<float>(std::sqrt(options.variance / std::max(total, 1e-9)));
}

/// The positions of up to `count` different rows.
Indices distinct_rows(const cv::Mat& rows, std::size_t count, std::uint64_t seed) {
  Indices order = all_indices(rows.rows);
  Random(seed).shuffle(order);
  std::unordered_set<std::string_view> met;
  std::erase_if(order, [&](std::size_t i) {
    return met.size() == count || !met.emplace(rows.ptr<char>(static_cast<int>(i)), rows.cols * rows.elemSize()).second;
  });
  return order;
}

}  // namespace

Examples joined(std::vector<Examples> parts) {
  Examples all;
  for (Examples& part : parts) {
    if (part.folds.empty()) continue;
    all.rows.push_back(part.rows);
    all.targets.push_back(part.targets);
    all.weights.insert(all.weights.end(), part.weights.begin(), part.weights.end());
    all.folds.insert(all.folds.end(), part.folds.begin(), part.folds.end());
    part = {};
  }
  if (all.folds.empty()) throw Error("every labelled pixel is no-data in the picture");
  return all;
}

LeastSquares::LeastSquares(const Examples& examples, const Options& options, Observer& observer)
    : outputs_(examples.targets.cols) {
  constexpr std::size_t kSummedAsFloats = 512;
  fit_scaling(examples.rows, options, unfitted_);
  choose_landmarks(examples.rows, options);
  const std::size_t size = centres_.size() + 1 + outputs_;
  Progress progress(observer, "learning", examples.folds.size());
  for (std::size_t fold = 0; fold < options.folds; ++fold) {
    Indices members = all_indices(examples.folds.size());
    std::erase_if(members, [&](std::size_t i) { return examples.folds[i] != fold; });
    sums_.emplace_back(size, size);
    for (std::size_t first = 0; first < members.size(); first += kSummedAsFloats) {
      const auto some = std::span(members).subspan(first, std::min(kSummedAsFloats, members.size() - first));
      add_samples(examples, some, sums_.back());
      progress.advance(some.size());
    }
  }
}

void LeastSquares::choose_landmarks(const cv::Mat& rows, const Options& options) {
  const Indices chosen = distinct_rows(rows, options.landmarks, options.seed);
  const std::size_t count = chosen.size();
  const std::size_t inputs = unfitted_.inputs();
  const Matrix<float> columns = as_columns(rows_at(rows, chosen));
  Matrix<float>& landmarks = unfitted_.landmarks = Matrix<float>(count, inputs + 2);
  for (std::size_t j = 0; j < count; ++j) {
    landmarks(j, inputs) = landmarks(j, inputs + 1) = 1;
    for (std::size_t k = 0; k < inputs; ++k) {
      const float value = (columns(k, j) - unfitted_.means[k]) * unfitted_.gains[k];
      landmarks(j, k) = -2 * value;
      landmarks(j, inputs) += value * value;
    }
  }

  penalty_ = Matrix<float>(count, aligned(count));
  parallel_chunks(count, 128, [&](std::size_t first, std::size_t size) {
    unfitted_.kernel(columns.view().col_range(first, size), penalty_.view().col_range(first, size));
  });
  std::vector<float> nearest(count, 1);
  for (std::size_t j = 0; j < count; ++j) {
    const std::span row = penalty_.row(j).first(count);
    row[j] = HUGE_VALF;
    if (count > 1) nearest[j] = std::ranges::min(row);
    row[j] = 0;
    centres_.push_back(static_cast<float>(std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(count)));
  }
  std::ranges::sort(nearest);
  unfitted_.spacing = std::sqrt(std::max(std::expm1(nearest[count * 9 / 10]), 1e-4F));
  const auto mean = static_cast<float>(cv::mean(centres_)[0]);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) penalty_(i, j) = centres_[i] + centres_[j] - mean - penalty_(i, j);
  }
}

void LeastSquares::add_samples(const Examples& examples, std::span<const std::size_t> samples,
                               Matrix<double>& sums) const {
  const std::size_t landmarks = centres_.size();
  Matrix<float> terms(sums.rows(), aligned(samples.size()) + kRowAlignment);
  parallel_chunks(samples.size(), 64, [&](std::size_t first, std::size_t count) {
    const MatrixView<float> own = terms.view().col_range(first, count);
    const Matrix<float> columns = as_columns(rows_at(examples.rows, samples.subspan(first, count)));
    unfitted_.kernel(columns.view().col_range(0, count), own);
    const std::span roots = own.row(landmarks);
    for (std::size_t i = 0; i < count; ++i) {
      roots[i] = std::sqrt(examples.weights[samples[first + i]]);
      const float* targets = examples.targets[static_cast<int>(samples[first + i])];
      for (std::size_t c = 0; c < outputs_; ++c) own(landmarks + 1 + c, i) = roots[i] * targets[c];
    }
    for (std::size_t j = 0; j < landmarks; ++j) {
      for (std::size_t i = 0; i < count; ++i) own(j, i) = (own(j, i) - centres_[j]) * roots[i];
    }
  });

  // Each band of columns of the triangle takes its rows from the diagonal down.
  constexpr std::size_t kBand = 64;
  const Arithmetic arithmetic = best_arithmetic();
  const MatrixView<const float> all = terms.view().col_range(0, samples.size());
  parallel_chunks(all.rows, kBand, [&](std::size_t left, std::size_t width) {
    AlignedVector<float> storage;
    Matrix<float> product(all.rows - left, aligned(width));
    arithmetic.multiply(all.row_range(left, product.rows()),
                        pack_transposed(all.row_range(left, width), arithmetic.panel, storage), {product.view()});
    for (std::size_t i = 0; i < product.rows(); ++i) {
      for (std::size_t j = 0; j < width; ++j) sums(left + i, left + j) += product(i, j);
    }
  });
}

LandmarkMachine LeastSquares::solve(double ridge, std::optional<std::size_t> without) const {
  using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto landmarks = static_cast<Eigen::Index>(centres_.size());
  const auto outputs = static_cast<Eigen::Index>(outputs_);
  const Eigen::Index unknowns = landmarks + 1;
  Rows sum = Rows::Zero(unknowns + outputs, unknowns + outputs);
  for (std::size_t fold = 0; fold < sums_.size(); ++fold) {
    if (fold != without) sum += Eigen::Map<const Rows>(sums_[fold].values().data(), sum.rows(), sum.cols());
  }
  const double strength = ridge * sum(landmarks, landmarks);
  for (Eigen::Index i = 0; i < landmarks; ++i) {
    for (Eigen::Index j = 0; j <= i; ++j) sum(i, j) += strength * penalty_(i, j);
  }
  // Rounding can leave the matrix a little short of positive, so its diagonal is raised until it is.
  Eigen::LLT<Eigen::MatrixXd> factors;
  double lift = 4e-6 * sum.diagonal().head(unknowns).mean() + 1e-12;
  for (int attempt = 0; attempt == 0 || factors.info() != Eigen::Success; ++attempt, lift *= 10) {
    if (attempt == 8) throw Error("the pixels' values are too extreme to learn from");
    sum.diagonal().array() += lift;
    factors.compute(sum.topLeftCorner(unknowns, unknowns));
  }
  const Eigen::MatrixXd solution = factors.solve(sum.bottomLeftCorner(outputs, unknowns).transpose());

  LandmarkMachine machine = unfitted_;
  machine.weights = Matrix<float>(outputs, landmarks);
  for (Eigen::Index c = 0; c < outputs; ++c) {
    double bias = solution(landmarks, c);
    for (Eigen::Index j = 0; j < landmarks; ++j) {
      machine.weights(c, j) = static_cast<float>(solution(j, c));
      bias -= solution(j, c) * centres_[j];
    }
    machine.biases.push_back(static_cast<float>(bias));
  }
  return machine;
}

}  // namespace svmtool
