#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "features/block_weights.hpp"
#include "features/feature_space.hpp"
#include "kernel/gram.hpp"
#include "support/synthetic.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool::test {
namespace {

/// Each kernel straight from its formula, in double precision.
double plain_kernel(const Kernel& kernel, std::span<const float> x, std::span<const float> y) {
  double square = 0;
  double dot = 0;
  double chi2 = 0;
  double common = 0;
  for (std::size_t k = 0; k < x.size(); ++k) {
    const double a = x[k];
    const double b = y[k];
    square += (a - b) * (a - b);
    dot += a * b;
    chi2 += a + b > 0 ? (a - b) * (a - b) / (a + b) : 0;
    common += std::min(a, b);
  }
  using enum Parameter;
  const KernelParameters& p = kernel.parameters;
  const double d = std::sqrt(square);
  const std::string_view name = kernel.type->name;
  if (name == "power") return -std::pow(d / p[Scale], p[Beta]);
  if (name == "log") return -std::log1p(std::pow(d / p[Scale], p[Beta]));
  if (name == "rbf") return std::exp(-square / (2 * p[Sigma] * p[Sigma]));
  if (name == "laplace") return std::exp(-d / p[Sigma]);
  if (name == "poly") return std::pow(p[Gamma] * dot + p[Coef0], p[Degree]);
  if (name == "sigmoid") return std::tanh(p[Gamma] * dot + p[Coef0]);
  if (name == "chi2") return std::exp(-p[Gamma] * chi2);
  return name == "linear" ? dot : common;
}

TEST(Kernels, MatchTheirFormulasOnEveryInstructionSet) {
  Matrix<float> rows = random_matrix(47, 13, 1);
  Matrix<float> columns = random_matrix(37, 13, 2);
  rows(3, 5) = columns(4, 5) = 0;
  for_each_instruction_set([&] {
    for (const std::string& name : kernel_names()) {
      using enum Parameter;
      const Kernel kernel = make_kernel(name, {{Beta, 0.75}, {Scale, 1.3}, {Sigma, 0.9}, {Gamma, 0.3}, {Coef0, -0.7}});
      const Matrix<float> gram = gram_matrix(kernel, rows, columns);
      for (std::size_t i = 0; i < gram.values().size(); ++i) {
        const double expected = plain_kernel(kernel, rows.row(i / 37), columns.row(i % 37));
        ASSERT_NEAR(gram.values()[i], expected, 3e-6 * std::max(1.0, std::abs(expected))) << name;
      }
    }
  });
}

TEST(Kernels, GiveExactlyZeroForEqualVectorsFarFromTheOrigin) {
  Matrix<float> rows = random_matrix(40, 600, 3);
  for (float& value : rows.values()) value += 1000;
  std::ranges::copy(rows.row(2), rows.row(35).begin());
  for_each_instruction_set([&] {
    const Matrix<float> gram = gram_matrix(make_kernel("power", {{Parameter::Beta, 0.25}}), rows);
    EXPECT_EQ(gram(2, 35), 0);
    EXPECT_EQ(gram(7, 7), 0);
    EXPECT_LT(gram(2, 34), -1);
  });
}

TEST(Kernels, GiveTheSameBitsWhereverAPairStands) {
  const Matrix<float> rows = random_matrix(75, 21, 4);
  for_each_instruction_set([&] {
    for (const std::string& name : kernel_names()) {
      const Matrix<float> whole = gram_matrix(make_kernel(name), rows);
      EXPECT_EQ(whole, gram_matrix(make_kernel(name), rows, rows)) << name;
      EXPECT_EQ(whole(9, 70),
                gram_matrix(make_kernel(name), rows.view().row_range(70, 1), rows.view().row_range(9, 1))(0, 0));
    }
  });
}

TEST(DataUnit, IsTheMedianOfTheDistancesThatAreNotZero) {
  Matrix<float> points(4, 1);
  points(2, 0) = 1;
  points(3, 0) = 10;  // The distances are 0, 1, 1, 9, 10 and 10.
  EXPECT_DOUBLE_EQ(data_unit(Measure::SquaredDistance, points, 0), 9);
  EXPECT_DOUBLE_EQ(data_unit(Measure::SquaredDistance, Matrix<float>(4, 1), 0), 1);
}

TEST(BlockWeights, EqualiseBlocksButDoNotAmplifyAConstantOne) {
  Matrix<float> features(3, 3);
  features(1, 0) = 2;
  features(1, 1) = 40;
  features(1, 2) = 1e-6F;
  features(2, 0) = 1e6F;  // Not among the training rows.
  const Subspace all = whole_space({.blocks = {{"a", 1, 0.25}, {"b", 1, 0.25}, {"c", 1, 0.25}}});
  EXPECT_EQ(fit_block_weights(features, Indices{0, 1}, all), (std::vector{0.5, 0.025, 4.0}));
  EXPECT_EQ(fit_block_weights(features, Indices{0, 1}, whole_space(table_space(3))), std::vector{1.0});
}

}  // namespace
}  // namespace svmtool::test
