#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <vector>

#include "nn/arithmetic.hpp"
#include "nn/linear.hpp"
#include "support/synthetic.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/network.hpp"

namespace svmtool::test {
namespace {

/// Values from -4 to 4, in rows that are padded with zeros.
Matrix<float> padded_rows(std::size_t rows, std::size_t cols, std::uint64_t seed) {
  const Matrix<float> values = random_matrix(rows, cols, seed);
  Matrix<float> matrix(rows, aligned(cols));
  for (std::size_t i = 0; i < rows; ++i)
    std::ranges::transform(values.row(i), matrix.row(i).begin(), [](float x) { return 8 * x - 4; });
  return matrix;
}

/// Sizes that leave part of a tile, of a panel and of a vector over.
struct Product {
  Matrix<float> in = padded_rows(15, 37, 1);
  Matrix<float> weights = random_matrix(105, 37, 2);
  Matrix<float> bias = random_matrix(1, 105, 3);

  [[nodiscard]] Matrix<float> computed(Precision precision, Epilogue::Step step) const {
    Matrix<float> out(in.rows(), aligned(weights.rows()));
    Linear(best_arithmetic(), weights.values(), bias.values(), precision).apply(in, out.view(), step);
    return out;
  }

  /// The largest difference from `then` of the plain sums.
  [[nodiscard]] double error(Precision precision, Epilogue::Step step, double (*then)(double)) const {
    const Matrix<float> out = computed(precision, step);
    double largest = 0;
    for (std::size_t i = 0; i < in.rows(); ++i) {
      for (std::size_t j = 0; j < weights.rows(); ++j) {
        const double sum =
            std::inner_product(weights.row(j).begin(), weights.row(j).end(), in.row(i).begin(), double{bias(0, j)});
        largest = std::max(largest, std::abs(out(i, j) - then(sum)));
      }
    }
    return largest;
  }
};

TEST(Arithmetic, ProductsAreThePlainSums) {
  const auto same = [](double x) { return x; };
  const auto gelu = [](double x) { return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2; };
  for_each_instruction_set([&] {
    EXPECT_LT(Product().error(Precision::Float, Epilogue::Store, same), 1e-5);
    EXPECT_LT(Product().error(Precision::Float, Epilogue::Gelu, gelu), 4e-5);
    EXPECT_LT(Product().error(Precision::Int8, Epilogue::Accumulate, same), 0.2);  // The sums reach 25.
  });
}

TEST(Arithmetic, EightBitSumsNeverSaturate) {
  Matrix<float> in(1, 1024);
  std::fill(in.values().begin() + 1, in.values().end(), 1.0F);
  for_each_instruction_set([&] {
    Matrix<float> out(1, aligned(1));
    Linear(best_arithmetic(), std::vector(1024, -1.0F), std::vector{0.0F}, Precision::Int8).apply(in, out.view());
    EXPECT_NEAR(out(0, 0), -1023, 1e-3);
  });
}

/// The rows and the weights are whole numbers that span their levels, so nothing is rounded.
TEST(Arithmetic, IntegerSumsAreExact) {
  constexpr std::size_t kDepth = 208;
  Matrix<float> in = random_matrix(11, kDepth, 1);
  Matrix<float> weights = random_matrix(80, kDepth, 2);
  for (float& level : in.values()) level = std::floor(255 * level);
  for (float& weight : weights.values()) weight = std::floor(254 * weight) - 127;
  for (std::size_t i = 0; i < in.rows(); ++i) std::ranges::copy(std::array{0.0F, 255.0F}, &in(i, i));
  for (std::size_t j = 0; j < weights.rows(); ++j) weights(j, j) = 127;
  for_each_instruction_set([&] {
    Matrix<float> out(in.rows(), weights.rows());
    Linear(best_arithmetic(), weights.values(), std::vector<float>(weights.rows()), Precision::Int8)
        .apply(in, out.view());
    for (std::size_t n = 0; n < out.values().size(); ++n) {
      const auto row = weights.row(n % out.cols());
      ASSERT_EQ(out.values()[n], std::inner_product(row.begin(), row.end(), &in(n / out.cols(), 0), 0.0));
    }
  });
}

TEST(Arithmetic, SoftmaxIgnoresThePaddingAndSurvivesLargeScores) {
  for_each_instruction_set([] {
    Matrix<float> scores(1, aligned(3));
    std::ranges::copy(std::array{-1000.0F, -1000 + 2 * std::log(3.0F), -9000.0F, 50.0F}, scores.values().begin());
    best_arithmetic().softmax(scores.view().col_range(0, 3), 0.5);
    EXPECT_NEAR(scores(0, 0), 0.25, 1e-4);
    EXPECT_NEAR(scores(0, 1), 0.75, 1e-4);
    EXPECT_LT(scores(0, 2), 1e-15);
  });
}

TEST(Arithmetic, MapsThatShareABlockOutliveItAndMayOverfillIt) {
  const Product product;
  std::vector<Linear> maps;
  {
    WeightBlock block(15'000);  // Room for two.
    for (const Matrix<float>& weights : {product.weights, random_matrix(105, 37, 5), product.weights})
      maps.emplace_back(best_arithmetic(), weights.values(), product.bias.values(), Precision::Int8, &block);
  }
  for (const Linear& map : {maps.front(), maps.back()}) {
    Matrix<float> out(product.in.rows(), aligned(product.weights.rows()));
    map.apply(product.in, out.view());
    EXPECT_EQ(out, product.computed(Precision::Int8, Epilogue::Store));
  }
}

TEST(Arithmetic, EverySetThatFusesGivesTheSameBits) {
  std::vector<Matrix<float>> results;
  for_each_instruction_set([&] {
    const Arithmetic arithmetic = best_arithmetic();
    if (!arithmetic.fused) return;
    Matrix<float> values = Product().computed(Precision::Int8, Epilogue::Gelu);
    const Matrix<float> factors = padded_rows(2, 105, 4);
    arithmetic.normalise(values.view().col_range(0, 105), &factors(0, 0), &factors(1, 0), 1e-6F, values.view());
    arithmetic.softmax(values.view().col_range(0, 105), 0.3F);
    results.push_back(values);
  });
  if (results.size() < 2) GTEST_SKIP() << "this processor has only one such set";
  for (const Matrix<float>& result : results) EXPECT_EQ(result, results.front());
}

}  // namespace
}  // namespace svmtool::test
