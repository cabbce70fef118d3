#pragma once

#include <span>

// The steps that kernels are made of, each in place and in vector code. A result depends on its own input alone, and
// not on where that stands in the span.
namespace svmtool::vector_math {

/// x -> factor x + offset
void affine(std::span<float> values, double factor, double offset = 0);

/// x -> x^exponent, for x >= 0 and exponent > 0
void power(std::span<float> values, double exponent);

/// x -> x^degree, for any x and degree >= 1
void whole_power(std::span<float> values, unsigned degree);

/// x -> exp(-rate x), for x >= 0
void decay(std::span<float> values, double rate);

/// x -> -log(1 + x), for x >= 0
void negative_log1p(std::span<float> values);

/// x -> log(x), to within 1e-6 or so and three times as fast as `negative_log1p`. Any x below 1 counts as 1.
void rough_log(std::span<float> values);

void sqrt(std::span<float> values);
void tanh(std::span<float> values);

}  // namespace svmtool::vector_math
