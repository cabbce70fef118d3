#include "nn/arithmetic.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>
#include <numbers>
#include <type_traits>
#include <vector>

#include "platform/system.hpp"

// Highway compiles what follows once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/arithmetic.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace svmtool::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kRowAlignment>;
using IntTag = hn::RebindToSigned<Tag>;
using Floats = hn::Vec<Tag>;
using Ints = hn::Vec<IntTag>;

constexpr std::size_t kLanes = hn::MaxLanes(Tag());
/// A tile's sums fill three quarters of the registers: AVX-512 and Arm have 32, and the others 16.
constexpr std::size_t kTileRows = 6;
constexpr std::size_t kTileVectors = kLanes == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;
constexpr std::size_t kPanel = kTileVectors * kLanes;
/// For each unit of depth, a tile prefetches this many bytes of the next panel, so 16 tiles prefetch all of it.
constexpr std::size_t kAheadPerStep = (kPanel + 15) / 16;

HWY_INLINE Floats all(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Floats load(const float* values) { return hn::LoadU(Tag(), values); }
HWY_INLINE void store(Floats values, float* out) { hn::StoreU(values, Tag(), out); }

/// 2^x to 3e-6 of itself. x is kept within +-60, which avoids slow denormal numbers.
HWY_INLINE Floats two_to_the(Floats x) {
  x = hn::Min(hn::Max(x, all(-60)), all(60));
  const Ints whole = hn::NearestInt(x);
  const Floats fraction = hn::Sub(x, hn::ConvertTo(Tag(), whole));
  Floats power = hn::MulAdd(fraction, all(9.5701019e-3F), all(5.5917860e-2F));
  power = hn::MulAdd(power, fraction, all(0.24024745F));
  power = hn::MulAdd(power, fraction, all(0.69312181F));
  power = hn::MulAdd(power, fraction, all(0.99999926F));
  return hn::BitCast(Tag(), hn::Add(hn::BitCast(IntTag(), power), hn::ShiftLeft<23>(whole)));
}

/// Returns 2^(x p(x^2)), with the parabola p fitted so that 1 / (1 + result) is the normal CDF at x.
HWY_INLINE Floats odds_against(Floats x) {
  const Floats square = hn::Min(hn::Mul(x, x), all(50));
  const Floats slope = hn::MulAdd(hn::MulAdd(square, all(1.0142631e-3F), all(-0.10677572F)), square, all(-2.3011213F));
  return two_to_the(hn::Mul(x, slope));
}

/// x times the normal CDF at x, to 3e-5.
HWY_INLINE Floats gelu(Floats x) { return hn::Div(x, hn::Add(all(1), odds_against(x))); }

/// The sum of `term(j)` for the vectors at j = 0, kLanes ... below the aligned `count`, in an order that is the same
/// for every kLanes.
template <class Term>
HWY_INLINE float ordered_sum(std::size_t count, const Term& term) {
  std::array<float, kRowAlignment> sums{};
  for (std::size_t lane = 0; lane < kRowAlignment; lane += kLanes) {
    Floats sum = hn::Zero(Tag());
    for (std::size_t j = lane; j < count; j += kRowAlignment) sum = hn::Add(sum, term(j));
    store(sum, &sums[lane]);
  }
#pragma GCC unroll 4
  for (std::size_t half = kRowAlignment / 2; half > 0; half /= 2) {
    for (std::size_t i = 0; i < half; ++i) sums[i] += sums[i + half];
  }
  return sums[0];
}

// Each kind of term says how a tile loads and multiplies its operands. One lane takes kGroup steps of the depth.

struct FloatTerms {
  using Input = float;
  using Weight = float;
  using Sum = Floats;
  static constexpr std::size_t kGroup = 1;

  static HWY_INLINE Sum zero() { return hn::Zero(Tag()); }
  static HWY_INLINE Floats inputs(const Input* at) { return all(*at); }
  static HWY_INLINE Floats weights(const Weight* at) { return load(at); }
  static HWY_INLINE Sum add(Floats x, Floats w, Sum sum) { return hn::MulAdd(x, w, sum); }
};

template <class Quantised>
struct IntegerTerms {
  using Input = Quantised;
  using Weight = std::int8_t;
  using Sum = Ints;
  static constexpr std::size_t kGroup = sizeof(std::int32_t) / sizeof(Quantised);
  /// A row is quantised to 0 ... 255. This offset is subtracted where signed bytes must hold the values.
  static constexpr int kOffset = std::is_same_v<Quantised, std::int8_t> ? 128 : 0;

  static HWY_INLINE Sum zero() { return hn::Zero(IntTag()); }
  static HWY_INLINE Ints inputs(const Input* at) {
    std::int32_t group = 0;
    std::memcpy(&group, at, sizeof group);
    return hn::Set(IntTag(), group);
  }
};

#if HWY_TARGET == HWY_SCALAR
struct PortableTerms : IntegerTerms<std::int32_t> {
  static HWY_INLINE Ints weights(const Weight* at) { return hn::Set(IntTag(), *at); }
  static HWY_INLINE Sum add(Ints x, Ints w, Sum sum) { return hn::Add(hn::Mul(x, w), sum); }
};
#else
/// Pairs of 16-bit products. AVX2 can also multiply bytes, but those sums saturate.
struct PortableTerms : IntegerTerms<std::int16_t> {
  using PairTag = hn::Repartition<std::int16_t, IntTag>;

  static HWY_INLINE hn::Vec<PairTag> weights(const Weight* at) {
    return hn::PromoteTo(PairTag(), hn::LoadU(hn::Rebind<Weight, PairTag>(), at));
  }
  static HWY_INLINE Sum add(Ints x, hn::Vec<PairTag> w, Sum sum) {
    Ints odd = zero();
    const Ints even = hn::ReorderWidenMulAccumulate(IntTag(), hn::BitCast(PairTag(), x), w, zero(), odd);
    return hn::Add(hn::RearrangeToOddPlusEven(even, odd), sum);
  }
};
#endif

#undef SVMTOOL_BYTE_TERMS
#if (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) || (HWY_ARCH_ARM_A64 && HWY_TARGET < HWY_EMU128)
#define SVMTOOL_BYTE_TERMS
/// Four products of bytes in one instruction: VNNI in AVX-512 or beside AVX2, or Arm's dot product, which takes only
/// bytes of one signedness. Highway's own targets lack these, or leave out some processors that have them.
struct ByteTerms : IntegerTerms<std::conditional_t<HWY_ARCH_X86 != 0, std::uint8_t, std::int8_t>> {
  static HWY_INLINE Ints weights(const Weight* at) {
    return hn::LoadU(IntTag(), reinterpret_cast<const std::int32_t*>(at));
  }
  static HWY_INLINE Sum add(Ints x, Ints w, Sum sum) {
#if HWY_ARCH_ARM_A64
    asm(".arch armv8.2-a+crypto+dotprod\n sdot %0.4s, %1.16b, %2.16b" : "+w"(sum.raw) : "w"(x.raw), "w"(w.raw));
#elif HWY_TARGET == HWY_AVX2
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(x.raw), "x"(w.raw));
#else
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(x.raw), "v"(w.raw));
#endif
    return sum;
  }
};
#endif

/// Computes kRows x kVectors of a product with all their sums in registers. `value(sum, i, j)` dequantises a sum.
template <class Terms, std::size_t kRows, std::size_t kVectors, class Value>
HWY_INLINE void multiply_tile(MatrixView<const typename Terms::Input> rows,
                              const Panels<typename Terms::Weight>& panels, std::size_t top, std::size_t left,
                              const Value& value, const Epilogue& epilogue, const typename Terms::Weight* ahead) {
  typename Terms::Sum sums[kRows][kVectors];
#pragma GCC unroll 24
  for (std::size_t n = 0; n < kRows * kVectors; ++n) sums[n / kVectors][n % kVectors] = Terms::zero();

  const auto* inputs = &rows(top, 0);
  const auto* weights = panels.data + left / kPanel * panels.panel_step + left % kPanel * Terms::kGroup;
  for (std::size_t k = 0; k < panels.depth; k += Terms::kGroup, weights += panels.row_step) {
    if constexpr (Terms::kGroup > 1) __builtin_prefetch(ahead + k * kAheadPerStep, 0, 2);
    decltype(Terms::weights(weights)) columns[kVectors];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) columns[v] = Terms::weights(weights + v * kLanes * Terms::kGroup);
#pragma GCC unroll 6
    for (std::size_t i = 0; i < kRows; ++i) {
      const auto x = Terms::inputs(inputs + i * rows.stride + k);
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) sums[i][v] = Terms::add(x, columns[v], sums[i][v]);
    }
  }

  typename Terms::Sum spilt[kRows][kVectors];  // A loop over `sums` itself would keep them out of the registers.
#pragma GCC unroll 24
  for (std::size_t n = 0; n < kRows * kVectors; ++n)
    spilt[n / kVectors][n % kVectors] = sums[n / kVectors][n % kVectors];
  for (std::size_t i = 0; i < kRows; ++i) {
    float* out = &epilogue.out(top + i, 0);
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) {
      const std::size_t j = left + v * kLanes;
      Floats y = value(spilt[i][v], top + i, j);
      if (epilogue.bias != nullptr) y = hn::Add(y, load(epilogue.bias + j));
      if (epilogue.step == Epilogue::Gelu) y = gelu(y);
      if (epilogue.step == Epilogue::Accumulate) y = hn::Add(y, load(out + j));
      if (epilogue.step == Epilogue::RowMax) {
        store(hn::Max(y, load(out)), out);
      } else {
        store(y, out + j);
      }
    }
  }
}

/// One panel meets all rows while it is in the nearest cache, and the next is fetched from memory meanwhile.
template <class Terms, std::size_t kVectors = kTileVectors, class Value>
void multiply_panels(MatrixView<const typename Terms::Input> rows, const Panels<typename Terms::Weight> panels,
                     const Value value, const Epilogue epilogue, std::size_t left = 0) {
  for (; left + kVectors * kLanes <= panels.width; left += kVectors * kLanes) {
    const auto* next = panels.data + (left + kPanel < panels.width ? left / kPanel + 1 : 0) * panels.panel_step;
    std::size_t top = 0;
    for (std::size_t part = 0; top + kTileRows <= rows.rows; top += kTileRows, part = (part + kAheadPerStep) % kPanel) {
      const auto* ahead = Terms::kGroup > 1 ? next + part * panels.depth : next;
      multiply_tile<Terms, kTileRows, kVectors>(rows, panels, top, left, value, epilogue, ahead);
    }
    for (; top + 4 <= rows.rows; top += 4)
      multiply_tile<Terms, 4, kVectors>(rows, panels, top, left, value, epilogue, next);
    for (; top < rows.rows; ++top) multiply_tile<Terms, 1, kVectors>(rows, panels, top, left, value, epilogue, next);
  }
  if constexpr (kVectors > 1) multiply_panels<Terms, kVectors / 2>(rows, panels, value, epilogue, left);
}

void multiply(MatrixView<const float> rows, const Panels<float>& weights, const Epilogue& epilogue) {
  multiply_panels<FloatTerms>(
      rows, weights, [](Floats sum, std::size_t /*i*/, std::size_t /*j*/) HWY_ATTR { return sum; }, epilogue);
}

/// The maximum is taken on the bits, which order positive floats too, so that the compiler vectorises both loops.
float quantise_symmetrically(std::span<const float> row, std::int8_t* HWY_RESTRICT integers) {
  auto largest = std::bit_cast<std::int32_t>(1e-20F);
  for (const float weight : row) largest = std::max(largest, std::bit_cast<std::int32_t>(std::abs(weight)));
  const float scale = std::bit_cast<float>(largest) / 127;
  const float gain = 1 / scale;
  for (const float weight : row) *integers++ = static_cast<std::int8_t>(weight * gain + std::copysign(0.5F, weight));
  return scale;
}

/// A row is about `low` + `step` x its quantised values, which run from 0 to 255.
struct RowScale {
  float low = 0;
  float step = 0;
};

template <class Quantised>
RowScale quantise_row(const float* row, const float* next, std::span<Quantised> quantised) {
  Floats least = load(row);
  Floats most = least;
  for (std::size_t j = kLanes; j < quantised.size(); j += kLanes) {
    least = hn::Min(least, load(row + j));
    most = hn::Max(most, load(row + j));
  }
  least = hn::MinOfLanes(Tag(), least);
  const float step = std::max(hn::GetLane(hn::Sub(hn::MaxOfLanes(Tag(), most), least)), 1e-20F) / 255;
  const Floats gain = all(1 / step);
  const hn::Rebind<Quantised, Tag> narrow_tag;
  for (std::size_t j = 0; j < quantised.size(); j += kLanes) {
    hwy::Prefetch(next + j);
    Ints whole = hn::NearestInt(hn::Mul(hn::Sub(load(row + j), least), gain));
    if constexpr (IntegerTerms<Quantised>::kOffset != 0)
      whole = hn::Sub(whole, hn::Set(IntTag(), IntegerTerms<Quantised>::kOffset));
    if constexpr (sizeof(Quantised) == sizeof(std::int32_t)) {
      hn::StoreU(whole, narrow_tag, &quantised[j]);
    } else {
      hn::StoreU(hn::DemoteTo(narrow_tag, whole), narrow_tag, &quantised[j]);
    }
  }
  return {hn::GetLane(least), step};
}

/// With x = low + step q and w = scale l, x.w = step scale (q.l) + low sum(w).
template <class Terms>
void multiply_quantised(MatrixView<const float> rows, const QuantisedWeights& weights, const Epilogue& epilogue) {
  // Rows that lie a power of two apart would compete for the same lines of the cache.
  const std::size_t stride = weights.integers.depth + 64 / sizeof(typename Terms::Input);
  const auto storage = std::make_unique_for_overwrite<typename Terms::Input[]>(rows.rows * stride);
  const MatrixView<typename Terms::Input> quantised{storage.get(), rows.rows, weights.integers.depth, stride};
  std::vector<RowScale> scales(rows.rows);
  for (std::size_t i = 0; i < rows.rows; ++i)
    scales[i] = quantise_row(&rows(i, 0), &rows(std::min(i + 2, rows.rows - 1), 0), quantised.row(i));
  const auto value = [row_scales = scales.data(), scale = weights.scale, sums = weights.sums, totals = weights.totals](
                         Ints sum, std::size_t i, std::size_t j) HWY_ATTR {
    if (Terms::kOffset != 0)
      sum = hn::Add(sum, hn::Mul(hn::LoadU(IntTag(), totals + j), hn::Set(IntTag(), Terms::kOffset)));
    const Floats factor = hn::Mul(all(row_scales[i].step), load(scale + j));
    return hn::MulAdd(hn::ConvertTo(Tag(), sum), factor, hn::Mul(all(row_scales[i].low), load(sums + j)));
  };
  multiply_panels<Terms>(quantised, weights.integers, value, epilogue);
}

/// What the layer norm does to a row before its gain: (x - mean) x factor.
struct RowMoments {
  HWY_INLINE RowMoments(std::span<const float> values, float epsilon) : row(values) {
    mean = average([&](std::size_t j) HWY_ATTR { return load(row.data() + j); });
    factor = 1 / std::sqrt(average([&](std::size_t j) HWY_ATTR { return hn::Mul(centred(j), centred(j)); }) + epsilon);
  }

  template <class Term>
  [[nodiscard]] HWY_INLINE float average(const Term& term) const {
    return ordered_sum(aligned(row.size()), term) / static_cast<float>(row.size());
  }
  /// `values`, with zeros where the vector at `j` is padding.
  [[nodiscard]] HWY_INLINE Floats within(std::size_t j, Floats values) const {
    return hn::IfThenElseZero(hn::FirstN(Tag(), row.size() - std::min(j, row.size())), values);
  }
  [[nodiscard]] HWY_INLINE Floats centred(std::size_t j) const {
    return within(j, hn::Sub(load(row.data() + j), all(mean)));
  }
  /// The standardised vector at `j`. Unlike in `centred`, its padding is not zero.
  [[nodiscard]] HWY_INLINE Floats standard(std::size_t j) const {
    return hn::Mul(hn::Sub(load(row.data() + j), all(mean)), all(factor));
  }

  std::span<const float> row;
  float mean = 0;
  float factor = 0;
};

void normalise(MatrixView<const float> rows, const float* gain, const float* shift, float epsilon,
               MatrixView<float> out) {
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const RowMoments moments(rows.row(i), epsilon);
    for (std::size_t j = 0; j < aligned(rows.cols); j += kLanes)
      store(hn::MulAdd(moments.standard(j), load(gain + j), load(shift + j)), &out(i, j));
  }
}

/// With z for the standardised row and g for its gradient, the row's gradient is (g - mean(g) - z mean(g z)) x factor.
void normalise_backwards(MatrixView<const float> rows, const float* gain, float epsilon,
                         MatrixView<const float> grad_normalised, MatrixView<float> grad_rows) {
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const RowMoments moments(rows.row(i), epsilon);
    const auto g = [&](std::size_t j) HWY_ATTR { return hn::Mul(load(&grad_normalised(i, j)), load(gain + j)); };
    const Floats grad_mean = all(moments.average(g));
    const Floats slope =
        all(moments.average([&](std::size_t j) HWY_ATTR { return hn::Mul(g(j), moments.standard(j)); }));
    for (std::size_t j = 0; j < aligned(rows.cols); j += kLanes) {
      const Floats rest = moments.within(j, hn::Sub(g(j), hn::MulAdd(moments.standard(j), slope, grad_mean)));
      store(hn::MulAdd(rest, all(moments.factor), load(&grad_rows(i, j))), &grad_rows(i, j));
    }
  }
}

/// The derivative of GELU is the normal CDF plus x times the normal density.
void gelu_with_slopes(std::span<float> values, float* slopes) {
  const Floats octaves = all(-std::numbers::log2e_v<float> / 2);
  const Floats peak = all(std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>);
  for (std::size_t j = 0; j < values.size(); j += kLanes) {
    const Floats x = load(&values[j]);
    const Floats below = hn::Div(all(1), hn::Add(all(1), odds_against(x)));
    store(hn::MulAdd(hn::Mul(x, peak), two_to_the(hn::Mul(hn::Mul(x, x), octaves)), below), slopes + j);
    store(hn::Mul(x, below), &values[j]);
  }
}

void softmax(MatrixView<float> rows, float scale) {
  const std::size_t count = aligned(rows.cols);
  const Floats octaves = all(scale * std::numbers::log2e_v<float>);
  for (std::size_t i = 0; i < rows.rows; ++i) std::fill(&rows(i, 0) + rows.cols, &rows(i, 0) + count, -1e30F);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    float* row = &rows(i, 0);
    Floats top = load(row);
    for (std::size_t j = kLanes; j < count; j += kLanes) top = hn::Max(top, load(row + j));
    top = hn::MaxOfLanes(Tag(), top);
    const float sum = ordered_sum(count, [&](std::size_t j) HWY_ATTR {
      const Floats power = two_to_the(hn::Mul(hn::Sub(load(row + j), top), octaves));
      store(power, row + j);
      return power;
    });
    const Floats factor = all(1 / sum);
    for (std::size_t j = 0; j < count; j += kLanes) store(hn::Mul(load(row + j), factor), row + j);
  }
}

/// With p for the weights and g for their gradient, the gradient of the input is scale p (g - sum(p g)).
void softmax_backwards(MatrixView<const float> weights, float scale, MatrixView<float> gradient) {
  const std::size_t count = aligned(weights.cols);
  for (std::size_t i = 0; i < weights.rows; ++i) {
    const float* p = &weights(i, 0);
    float* g = &gradient(i, 0);
    const Floats grad_mean =
        all(ordered_sum(count, [&](std::size_t j) HWY_ATTR { return hn::Mul(load(p + j), load(g + j)); }));
    for (std::size_t j = 0; j < count; j += kLanes)
      store(hn::Mul(hn::Mul(load(p + j), all(scale)), hn::Sub(load(g + j), grad_mean)), g + j);
  }
}

template <class Terms>
Arithmetic arithmetic_with() {
  return {kPanel,  Terms::kGroup,    HWY_NATIVE_FMA != 0, multiply,         multiply_quantised<Terms>, normalise,
          softmax, gelu_with_slopes, normalise_backwards, softmax_backwards};
}

Arithmetic own_arithmetic() {
#ifdef SVMTOOL_BYTE_TERMS
  if (multiplies_bytes(sizeof(Floats))) return arithmetic_with<ByteTerms>();
#endif
  return arithmetic_with<PortableTerms>();
}

}  // namespace
}  // namespace svmtool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace svmtool {

HWY_EXPORT(quantise_symmetrically);
HWY_EXPORT(own_arithmetic);

float quantise(std::span<const float> row, std::int8_t* integers) {
  return HWY_DYNAMIC_DISPATCH(quantise_symmetrically)(row, integers);
}

Arithmetic best_arithmetic() { return HWY_DYNAMIC_DISPATCH(own_arithmetic)(); }

}  // namespace svmtool
#endif
