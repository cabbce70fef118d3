#include "kernel/vector_math.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

// Highway compiles what follows once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/vector_math.cpp"
#include <hwy/foreach_target.h>
// Keep this order.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace svmtool::vector_math::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;

constexpr std::size_t kLanes = hn::MaxLanes(Tag());
constexpr float kLargest = std::numeric_limits<float>::max();

HWY_INLINE Vector all(float value) { return hn::Set(Tag(), value); }

/// Results below 1e-26 become 0, since arithmetic on denormal numbers would slow the solver a hundredfold.
HWY_INLINE Vector bounded_exp(Vector x) {
  const Vector least = all(-60);
  return hn::IfThenElseZero(hn::Gt(x, least), hn::Exp(Tag(), hn::Min(hn::Max(x, least), all(88))));
}

HWY_INLINE Vector affine_of(Vector x, float factor, float offset) { return hn::MulAdd(x, all(factor), all(offset)); }

HWY_INLINE Vector power_of(Vector x, float exponent) {
  const Vector logarithm = hn::Log(Tag(), hn::Min(x, all(kLargest)));
  return hn::IfThenElseZero(hn::Gt(x, all(0)), bounded_exp(hn::Mul(logarithm, all(exponent))));
}

HWY_INLINE Vector whole_power_of(Vector x, unsigned degree) {
  Vector product = x;
  for (unsigned i = 1; i < degree; ++i) product = hn::Mul(product, x);
  return product;
}

HWY_INLINE Vector decay_of(Vector x, float rate) { return bounded_exp(hn::Mul(x, all(-rate))); }
HWY_INLINE Vector negative_log1p_of(Vector x) { return hn::Neg(hn::Log1p(Tag(), x)); }

/// x = 2^e (1 + f) with 1 + f between the roots of 1/2 and of 2, and a fitted polynomial gives log(1 + f).
HWY_INLINE Vector rough_log_of(Vector x) {
  const hn::RebindToSigned<Tag> whole;
  const auto bits = hn::BitCast(whole, hn::Max(x, all(1)));
  const auto exponent = hn::ShiftRight<23>(hn::Sub(bits, hn::BitCast(whole, all(0.70710678F))));
  const Vector f = hn::Sub(hn::BitCast(Tag(), hn::Sub(bits, hn::ShiftLeft<23>(exponent))), all(1));
  Vector sum = hn::MulAdd(f, all(0.11449311F), all(-0.18779613F));
  sum = hn::MulAdd(hn::MulAdd(sum, f, all(0.20673929F)), f, all(-0.24898081F));
  sum = hn::MulAdd(hn::MulAdd(sum, f, all(0.33298945F)), f, all(-0.50001448F));
  sum = hn::MulAdd(sum, f, all(1.0000041F));
  return hn::MulAdd(sum, f, hn::Mul(hn::ConvertTo(Tag(), exponent), all(std::numbers::ln2_v<float>)));
}

HWY_INLINE Vector sqrt_of(Vector x) { return hn::Sqrt(x); }
HWY_INLINE Vector tanh_of(Vector x) { return hn::Tanh(Tag(), x); }

template <auto kStep, class... Arguments>
HWY_INLINE void transform(std::span<float> values, Arguments... arguments) {
  for (; values.size() >= kLanes; values = values.subspan(kLanes)) {
    hn::StoreU(kStep(hn::LoadU(Tag(), values.data()), arguments...), Tag(), values.data());
  }
  if (values.empty()) return;
  std::array<float, kLanes> tail{};
  std::copy(values.begin(), values.end(), tail.begin());
  hn::StoreU(kStep(hn::LoadU(Tag(), tail.data()), arguments...), Tag(), tail.data());
  std::copy_n(tail.begin(), values.size(), values.begin());
}

void map_affine(std::span<float> values, float factor, float offset) { transform<affine_of>(values, factor, offset); }
void map_power(std::span<float> values, float exponent) { transform<power_of>(values, exponent); }
void map_whole_power(std::span<float> values, unsigned degree) { transform<whole_power_of>(values, degree); }
void map_decay(std::span<float> values, float rate) { transform<decay_of>(values, rate); }
void map_negative_log1p(std::span<float> values) { transform<negative_log1p_of>(values); }
void map_rough_log(std::span<float> values) { transform<rough_log_of>(values); }
void map_sqrt(std::span<float> values) { transform<sqrt_of>(values); }
void map_tanh(std::span<float> values) { transform<tanh_of>(values); }

}  // namespace
}  // namespace svmtool::vector_math::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace svmtool::vector_math {
namespace {

/// An infinite factor would make NaN of a zero.
float finite(double value) {
  constexpr double kLimit = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLimit, kLimit));
}

}  // namespace

HWY_EXPORT(map_affine);
HWY_EXPORT(map_power);
HWY_EXPORT(map_whole_power);
HWY_EXPORT(map_decay);
HWY_EXPORT(map_negative_log1p);
HWY_EXPORT(map_rough_log);
HWY_EXPORT(map_sqrt);
HWY_EXPORT(map_tanh);

void affine(std::span<float> values, double factor, double offset) {
  HWY_DYNAMIC_DISPATCH(map_affine)(values, finite(factor), finite(offset));
}

void power(std::span<float> values, double exponent) {
  if (exponent != 1) HWY_DYNAMIC_DISPATCH(map_power)(values, finite(exponent));
}

void whole_power(std::span<float> values, unsigned degree) { HWY_DYNAMIC_DISPATCH(map_whole_power)(values, degree); }
void decay(std::span<float> values, double rate) { HWY_DYNAMIC_DISPATCH(map_decay)(values, finite(rate)); }
void negative_log1p(std::span<float> values) { HWY_DYNAMIC_DISPATCH(map_negative_log1p)(values); }
void rough_log(std::span<float> values) { HWY_DYNAMIC_DISPATCH(map_rough_log)(values); }
void sqrt(std::span<float> values) { HWY_DYNAMIC_DISPATCH(map_sqrt)(values); }
void tanh(std::span<float> values) { HWY_DYNAMIC_DISPATCH(map_tanh)(values); }

}  // namespace svmtool::vector_math
#endif
