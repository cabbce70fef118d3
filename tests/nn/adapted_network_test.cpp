#include "nn/adapted_network.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <numeric>

#include "features/descriptors/descriptor.hpp"
#include "nn/pooling.hpp"
#include "support/files.hpp"
#include "support/synthetic.hpp"
#include "support/tiny_network.hpp"

// tests/fixtures/gradient/make.py builds the same network, image and parameters for PyTorch. No size is a whole number
// of vectors, so the padding is tested too.
namespace svmtool::test {
namespace {

/// The parameters, with zeros in their padding.
std::vector<float> tiny_parameters() {
  std::vector<float> parameters = pattern(1, adapter_size(kTinyShape), 0.03);
  for (const AdapterPlace& place : adapter_places(kTinyShape)) {
    for (const MatrixView<float> factor : {place.down(std::span(parameters)), place.up(std::span(parameters))}) {
      for (std::size_t r = 0; r < factor.rows; ++r)
        std::fill_n(&factor(r, 0) + factor.cols, factor.stride - factor.cols, 0);
    }
  }
  return parameters;
}

double dot(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The length of the difference, over that of `truth`.
double relative_error(std::span<const float> found, std::span<const float> truth) {
  double squares = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) squares += std::pow(found[i] - truth[i], 2);
  return std::sqrt(squares / dot(truth, truth));
}

/// The loss is a fixed weighted sum of the features of one image.
struct TinyProblem {
  explicit TinyProblem(Precision precision)
      : settings{.shape = kTinyShape, .side = kTinySide, .precision = precision},
        frozen(settings, Safetensors(weights)) {
    std::ranges::transform(pattern(2, pixels.total() * 3, 100, 128), pixels.data,
                           [](float level) { return static_cast<std::uint8_t>(level); });
  }

  std::vector<float> features(std::span<const float> parameters) {
    network.set(parameters);
    return network.forward(pixels, tape);
  }
  std::vector<float> gradient() {
    std::vector<float> found(adapter_size(kTinyShape), 99);
    features(tiny_parameters());
    network.backward(grad_features, tape, found);
    return found;
  }

  std::string weights = tiny_weights();
  NetworkSettings settings;
  Transformer frozen;
  AdaptedNetwork network{frozen};
  AdaptedNetwork::Tape tape = network.make_tape();
  cv::Mat pixels = cv::Mat(kTinySide, kTinySide, CV_8UC3);
  std::vector<float> grad_features = pattern(3, kPooledBlocks* kTinyShape.width, 1);
};

TEST(AdaptedNetwork, TheGradientIsThatOfPyTorch) {
  const std::string bytes = file_bytes(source_path("tests/fixtures/gradient/gradient.f32"));
  std::vector<float> truth(adapter_size(kTinyShape));
  ASSERT_EQ(bytes.size(), truth.size() * sizeof(float));
  std::memcpy(truth.data(), bytes.data(), bytes.size());
  for_each_instruction_set([&] {
    EXPECT_LT(relative_error(TinyProblem(Precision::Float).gradient(), truth), 1e-3);
    EXPECT_LT(relative_error(TinyProblem(Precision::Int8).gradient(), truth), 0.1);
  });
}

TEST(AdaptedNetwork, TheGradientOfEachFactorIsThatOfFiniteDifferences) {
  TinyProblem problem(Precision::Float);
  const std::vector<float> gradient = problem.gradient();
  for (const AdapterPlace& place : adapter_places(kTinyShape)) {
    for (const MatrixView<const float> factor : {place.down(std::span(gradient)), place.up(std::span(gradient))}) {
      const std::span<const float> own(factor.data, factor.rows * factor.stride);
      const std::size_t first = factor.data - gradient.data();
      const auto loss_at = [&](double step) {
        std::vector<float> parameters = tiny_parameters();
        for (std::size_t i = 0; i < own.size(); ++i)
          parameters[first + i] += static_cast<float>(step * own[i] / dot(own, own));
        return dot(problem.features(parameters), problem.grad_features);
      };
      // Along the gradient, scaled so that the loss should rise by just the step.
      EXPECT_NEAR((loss_at(0.01) - loss_at(-0.01)) / 0.02, 1, 0.01) << "at parameter " << first;
    }
  }
}

TEST(AdaptedNetwork, ItStartsAsTheFrozenNetwork) {
  TinyProblem problem(Precision::Float);
  EXPECT_LT(relative_error(problem.features(problem.network.initial_parameters(0)),
                           describe_with_network(problem.frozen, problem.pixels)),
            1e-5);
}

TEST(AdaptedNetwork, MergedAdaptersGiveTheSameFeatures) {
  TinyProblem problem(Precision::Float);
  const std::vector<float> features = problem.features(tiny_parameters());
  NetworkSettings tuned = problem.settings;
  tuned.adapters = std::make_shared<const std::vector<float>>(problem.network.adapters());
  EXPECT_LT(
      relative_error(describe_with_network(Transformer(tuned, Safetensors(problem.weights)), problem.pixels), features),
      1e-4);
  EXPECT_GT(relative_error(describe_with_network(problem.frozen, problem.pixels), features), 0.05);
}

}  // namespace
}  // namespace svmtool::test
