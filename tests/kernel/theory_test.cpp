// The results that justify training on conditionally positive definite (CPD) kernels: see docs/kernels.md.
#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <string_view>
#include <vector>

#include "data/labels.hpp"
#include "kernel/definiteness.hpp"
#include "kernel/gram.hpp"
#include "solvers/libsvm.hpp"
#include "solvers/machine.hpp"
#include "support/synthetic.hpp"
#include "svmtool/features.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool::test {
namespace {

Matrix<float> gram_of(std::string_view name, double beta) {
  return gram_matrix(make_kernel(name, {{Parameter::Beta, beta}}), random_matrix(40, 3, 5));
}

bool is_pd(const Matrix<float>& gram) { return check_definiteness(gram).positive_definite; }
bool is_cpd(const Matrix<float>& gram) { return check_definiteness(gram).conditionally_positive_definite; }

Matrix<float> mapped(Matrix<float> gram, const std::function<double(double)>& function) {
  for (float& value : gram.values()) value = static_cast<float>(function(value));
  return gram;
}

/// [K(x, y) - K(x, x0) - K(y, x0) + K(x0, x0)] / 2
Matrix<float> anchored(const Matrix<float>& k, std::size_t x0) {
  Matrix<float> result = k;
  for (std::size_t i = 0; i < k.rows(); ++i) {
    for (std::size_t j = 0; j < k.rows(); ++j) result(i, j) = (k(i, j) - (k(i, x0) + k(j, x0)) + k(x0, x0)) / 2;
  }
  return result;
}

std::vector<double> decisions(const Matrix<float>& gram, const Features& data, double cost) {
  const Problem problem = one_against_rest(number_classes(data.samples).ids, 2, 0, false);
  return decisions_of(LibsvmGram(gram).train(problem, cost, 1e-7), gram);
}

TEST(Theory, TheAnchoredKernelIsPdExactlyWhenTheKernelIsCpd) {
  for (const std::size_t x0 : {0, 17}) {
    for (const double beta : {0.5, 1.0, 2.0}) {
      EXPECT_TRUE(is_pd(anchored(gram_of("power", beta), x0)));
      EXPECT_TRUE(is_pd(anchored(gram_of("log", beta), x0)));
    }
    EXPECT_FALSE(is_pd(anchored(gram_of("power", 3), x0)));
  }
}

TEST(Theory, TheAnchoredKernelAtTwiceTheCostDecidesAlike) {
  const Features data = blobs({30, 30}, 1.5);
  const Matrix<float> gram = gram_matrix(make_kernel("log", {{Parameter::Scale, 3}}), data.vectors);
  const std::vector<double> original = decisions(gram, data, 2);
  const std::vector<double> shifted = decisions(anchored(gram, 11), data, 4);
  for (std::size_t i = 0; i < original.size(); ++i) EXPECT_NEAR(original[i], shifted[i], 1e-4);
  EXPECT_GT(std::abs(original[0] - decisions(anchored(gram, 11), data, 1)[0]), 1e-2);
}

TEST(Theory, ExponentialsArePdExactlyWhenTheKernelIsCpd) {
  for (const double u : {0.1, 1.0, 10.0}) {
    for (const char* name : {"power", "log"})
      EXPECT_TRUE(is_pd(mapped(gram_of(name, 1.5), [&](double k) { return std::exp(u * k); })));
  }
  EXPECT_FALSE(is_pd(mapped(gram_of("power", 3), [](double k) { return std::exp(k); })));
}

TEST(Theory, RootsAndLogarithmsOfANegativeCpdKernelAreCpd) {
  const Matrix<float> gram = gram_of("power", 2);
  ASSERT_TRUE(is_cpd(gram));
  for (const double beta : {0.2, 0.9}) EXPECT_TRUE(is_cpd(mapped(gram, [&](double k) { return -std::pow(-k, beta); })));
  EXPECT_TRUE(is_cpd(mapped(gram, [](double k) { return -std::log(1 - k); })));
  EXPECT_FALSE(is_cpd(mapped(gram, [](double k) { return -std::pow(-k, 1.5); })));
}

TEST(Theory, PowerIsScaleInvariantWhenTheCostFollows) {
  const Features data = blobs({30, 30}, 1.5);
  const Kernel kernel = make_kernel("power", {{Parameter::Beta, 1.5}});
  const std::vector<double> original = decisions(gram_matrix(kernel, data.vectors), data, 0.1);
  for (const double a : {0.01, 30.0}) {
    const Matrix<float> scaled = mapped(data.vectors.dense(), [&](double x) { return a * x; });
    const std::vector<double> values = decisions(gram_matrix(kernel, scaled), data, 0.1 * std::pow(a, -1.5));
    for (std::size_t i = 0; i < original.size(); ++i) EXPECT_NEAR(original[i], values[i], 1e-3);
  }
}

TEST(Theory, MercerKernelsHaveNoNegativeEigenvalueAndTheOthersDo) {
  for (const char* name : {"rbf", "laplace", "linear", "poly", "chi2", "intersection"})
    EXPECT_TRUE(is_pd(gram_of(name, 1))) << name;
  for (const char* name : {"power", "log"}) {
    EXPECT_FALSE(is_pd(gram_of(name, 1))) << name;
    EXPECT_TRUE(is_cpd(gram_of(name, 1))) << name;
  }
  EXPECT_FALSE(is_pd(gram_of("sigmoid", 1)));
  EXPECT_FALSE(is_cpd(gram_of("sigmoid", 1)));
  EXPECT_FALSE(is_cpd(gram_of("power", 2.5)));
}

}  // namespace
}  // namespace svmtool::test
