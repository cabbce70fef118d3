#include "solvers/smo.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

// Highway compiles what follows once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/smo.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace svmtool::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;

constexpr std::size_t kLanes = hn::MaxLanes(Floats());
constexpr float kBarrier = Smo::kBarrier;
/// Stands in for the curvature of a pair that has none, such as two equal samples.
constexpr float kMinCurvature = 1e-12F;

/// The scans of one step. Each finds a position by writing it into the low bits of the value compared, so that one
/// maximum yields both. That blurs the values slightly, which harms nothing: any good pair will do.
class Scans {
 public:
  explicit Scans(MatrixView<float> work)
      : diagonal_(&work(Smo::Diagonal, 0)),
        residuals_(&work(Smo::Residual, 0)),
        rise_barriers_(&work(Smo::RiseBarrier, 0)),
        fall_barriers_(&work(Smo::FallBarrier, 0)),
        size_(work.cols),
        position_bits_(static_cast<std::int32_t>(std::bit_ceil(size_) - 1)) {}

  /// Applies r -= step (K_i - K_j) + shift, and returns the sample with the highest residual among those that can
  /// rise. The shift keeps the residuals that matter near 0, where floats are finest.
  HWY_INLINE std::size_t update_and_pick(const float* row_i, const float* row_j, float step, float shift) const {
    const Floats f;
    auto best = hn::Set(f, -2 * kBarrier);
    auto positions = hn::Iota(Ints(), 0);
#pragma GCC unroll 2
    for (std::size_t k = 0; k < size_; k += kLanes, positions = hn::Add(positions, hn::Set(Ints(), kLanes))) {
      const auto change = hn::Sub(hn::Load(f, row_i + k), hn::Load(f, row_j + k));
      const auto r = hn::NegMulAdd(hn::Set(f, step), change, hn::Sub(hn::Load(f, residuals_ + k), hn::Set(f, shift)));
      hn::Store(r, f, residuals_ + k);
      const auto value = hn::BitCast(Ints(), hn::Sub(r, hn::Load(f, rise_barriers_ + k)));
      best = hn::Max(best, hn::BitCast(f, with_position(value, positions)));
    }
    return std::bit_cast<std::int32_t>(hn::GetLane(hn::MaxOfLanes(f, best))) & position_bits_;
  }

  struct Partner {
    std::size_t position;
    float violation;
  };

  /// The sample that can fall and gains most with i: (r_i - r_j)^2 / (K_ii + K_jj - 2 K_ij). The bits of a positive
  /// float are nearly its logarithm, so the square root of that quotient is ranked without dividing.
  HWY_INLINE Partner pick_partner(std::size_t i, const float* row_i) const {
    const Floats f;
    const auto r_i = hn::Set(f, rising(i));
    const auto k_ii = hn::Set(f, diagonal_[i]);
    auto best = hn::Set(Ints(), INT32_MIN);
    auto violation = hn::Zero(f);
    auto positions = hn::Iota(Ints(), 0);
#pragma GCC unroll 2
    for (std::size_t k = 0; k < size_; k += kLanes, positions = hn::Add(positions, hn::Set(Ints(), kLanes))) {
      const auto r_j = hn::Add(hn::Load(f, residuals_ + k), hn::Load(f, fall_barriers_ + k));
      const auto slope = hn::Max(hn::Sub(r_i, r_j), hn::Zero(f));
      const auto curvature =
          hn::NegMulAdd(hn::Set(f, 2), hn::Load(f, row_i + k), hn::Add(k_ii, hn::Load(f, diagonal_ + k)));
      const auto root = hn::ShiftRight<1>(hn::BitCast(Ints(), hn::Max(curvature, hn::Set(f, kMinCurvature))));
      best = hn::Max(best, with_position(hn::Sub(hn::BitCast(Ints(), slope), root), positions));
      violation = hn::Max(violation, slope);
    }
    return {static_cast<std::size_t>(hn::GetLane(hn::MaxOfLanes(Ints(), best)) & position_bits_),
            hn::GetLane(hn::MaxOfLanes(f, violation))};
  }

  HWY_INLINE void set_barriers(const Dual& dual, std::size_t i) const {
    rise_barriers_[i] = kBarrier * static_cast<float>(!dual.can_rise(i)) + static_cast<float>(dual.rise_penalty(i));
    fall_barriers_[i] = kBarrier * static_cast<float>(!dual.can_fall(i)) + static_cast<float>(dual.fall_penalty(i));
  }

  [[nodiscard]] HWY_INLINE float rising(std::size_t i) const { return residuals_[i] - rise_barriers_[i]; }
  [[nodiscard]] HWY_INLINE float falling(std::size_t i) const { return residuals_[i] + fall_barriers_[i]; }

 private:
  HWY_INLINE hn::Vec<Ints> with_position(hn::Vec<Ints> values, hn::Vec<Ints> positions) const {
    return hn::OrAnd(positions, values, hn::Set(Ints(), ~position_bits_));
  }

  const float* diagonal_;
  float* residuals_;
  float* rise_barriers_;
  float* fall_barriers_;
  std::size_t size_;
  std::int32_t position_bits_;
};

/// Moves up to `amount` from c_j to c_i, landing exactly on a bound that stops it. Returns the amount moved.
HWY_INLINE double transfer(Dual& dual, std::size_t i, std::size_t j, double amount) {
  const double room_i = dual.ceiling(i) - dual.coefficients[i];
  const double room_j = dual.coefficients[j] - dual.floor(j);
  amount = std::min(amount, std::min(room_i, room_j));
  dual.coefficients[i] = amount == room_i ? dual.ceiling(i) : dual.coefficients[i] + amount;
  dual.coefficients[j] = amount == room_j ? dual.floor(j) : dual.coefficients[j] - amount;
  return amount;
}

std::size_t take_steps(MatrixView<const float> gram, MatrixView<float> work, Dual& dual, float tolerance,
                       std::size_t max_steps) {
  const Scans scans(work);
  const float* diagonal = &work(Smo::Diagonal, 0);
  float* residuals = &work(Smo::Residual, 0);
  for (std::size_t k = 0; k < dual.size(); ++k) scans.set_barriers(dual, k);
  const double centre = dual.bias();
  for (std::size_t k = 0; k < dual.size(); ++k) residuals[k] = static_cast<float>(dual.residuals[k] - centre);
  std::fill(residuals + dual.size(), residuals + work.cols, 0.0F);

  std::size_t i = scans.update_and_pick(gram.data, gram.data, 0, 0);
  for (std::size_t steps = 0; steps < max_steps; ++steps) {
    if (i >= dual.size() || !dual.can_rise(i)) return steps;
    const auto partner = scans.pick_partner(i, &gram(i, 0));
    const std::size_t j = partner.position;
    if (!(partner.violation > tolerance) || j >= dual.size()) return steps;

    const float curvature = std::max(diagonal[i] + diagonal[j] - 2 * gram(i, j), kMinCurvature);
    const double amount = transfer(dual, i, j, (scans.rising(i) - scans.falling(j)) / curvature);
    scans.set_barriers(dual, i);
    scans.set_barriers(dual, j);
    i = scans.update_and_pick(&gram(i, 0), &gram(j, 0), static_cast<float>(amount), residuals[i]);
  }
  return max_steps;
}

}  // namespace
}  // namespace svmtool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace svmtool {

HWY_EXPORT(take_steps);

Smo::Smo(MatrixView<const float> gram) : gram_(gram), work_(RowCount, padded(gram.rows)) {
  for (std::size_t i = 0; i < gram.rows; ++i) work_(Diagonal, i) = gram(i, i);
  for (std::size_t i = gram.rows; i < work_.cols(); ++i) work_(RiseBarrier, i) = work_(FallBarrier, i) = kBarrier;
}

std::size_t Smo::improve(Dual& dual, double tolerance, std::size_t max_steps) {
  return HWY_DYNAMIC_DISPATCH(take_steps)(gram_, work_.view(), dual, static_cast<float>(tolerance), max_steps);
}

}  // namespace svmtool
#endif
