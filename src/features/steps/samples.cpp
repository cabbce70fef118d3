#include "features/steps/samples.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

// Highway includes this file again for each instruction set, and picks one at run time. The loops are plain enough
// for the compiler to vectorise. IEEE 754 prescribes the rounding of a square root, so all versions agree.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/steps/samples.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace svmtool::HWY_NAMESPACE {

void take_signed_roots(std::int16_t* values, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const float value = values[i];
    values[i] = static_cast<std::int16_t>(std::copysign(8 * std::sqrt(std::abs(value)), value));
  }
}

void take_magnitudes(std::int16_t* x, const std::int16_t* y, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    x[i] = static_cast<std::int16_t>(std::sqrt(static_cast<float>(x[i] * x[i] + y[i] * y[i])));
  }
}

std::int64_t add_products(const std::int16_t* a, const std::int16_t* b, std::size_t count) {
  // Processors multiply 16-bit values into 32-bit sums in one instruction. A run this short cannot overflow them.
  constexpr std::size_t kRun = std::numeric_limits<std::int32_t>::max() / (kMaxSample * kMaxSample);
  std::int64_t total = 0;
  for (std::size_t first = 0; first < count; first += kRun) {
    const std::size_t end = std::min(first + kRun, count);
    std::int32_t sum = 0;
    for (std::size_t i = first; i < end; ++i) sum += a[i] * b[i];
    total += sum;
  }
  return total;
}

}  // namespace svmtool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace svmtool {

HWY_EXPORT(take_signed_roots);
HWY_EXPORT(take_magnitudes);
HWY_EXPORT(add_products);

Samples signed_roots(Samples values) {
  HWY_DYNAMIC_DISPATCH(take_signed_roots)(values.data(), values.size());
  return values;
}

Samples absolute(Samples values) {
  for (std::int16_t& value : values) value = static_cast<std::int16_t>(std::abs(value));
  return values;
}

Samples magnitudes(Samples x, const Samples& y) {
  HWY_DYNAMIC_DISPATCH(take_magnitudes)(x.data(), y.data(), x.size());
  return x;
}

std::int64_t sum_of_products(const Samples& a, const Samples& b) {
  return HWY_DYNAMIC_DISPATCH(add_products)(a.data(), b.data(), a.size());
}

}  // namespace svmtool
#endif
