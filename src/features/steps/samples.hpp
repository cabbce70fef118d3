#pragma once

#include <cstdint>

#include "svmtool/matrix.hpp"

// Arithmetic on whole arrays of measurements, with the widest vector instructions that the processor has.
namespace svmtool {

/// One measurement at each of a list of pixels.
using Samples = AlignedVector<std::int16_t>;

/// The largest magnitude that `sum_of_products` takes.
constexpr int kMaxSample = 2047;

/// 8 sign(x) sqrt(|x|) for each x, rounded towards 0. The root keeps a few strong edges from deciding a statistic.
Samples signed_roots(Samples values);

/// |x| for each x.
Samples absolute(Samples values);

/// sqrt(x^2 + y^2) for each pair, rounded down. It must fit in 16 bits.
Samples magnitudes(Samples x, const Samples& y);

/// The exact sum of a[i] b[i].
std::int64_t sum_of_products(const Samples& a, const Samples& b);

}  // namespace svmtool
