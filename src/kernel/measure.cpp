#include "kernel/measure.hpp"

#include <array>
#include <cstring>
#include <limits>

#include "base/indices.hpp"
#include "base/parallel.hpp"

// Highway compiles what follows once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/measure.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace svmtool::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;

constexpr std::size_t kPanel = PackedRows::kPanel;
constexpr std::size_t kLanes = hn::MaxLanes(Tag());
/// Two sums for each row fill half of the registers: AVX-512 has 32, and the others 16.
constexpr std::size_t kRowsAtOnce = kLanes == 16 ? 8 : 4;
/// Values are fetched this far ahead of their use, so the last panel is followed by as many zeros.
constexpr std::size_t kLookAhead = 24 * kPanel;

template <Measure kMeasure>
HWY_INLINE Vector add_term(Vector x, Vector y, Vector sum) {
  if constexpr (kMeasure == Measure::Dot) return hn::MulAdd(x, y, sum);
  if constexpr (kMeasure == Measure::Intersection) return hn::Add(hn::Min(x, y), sum);
  const Vector difference = hn::Sub(x, y);
  if constexpr (kMeasure == Measure::SquaredDistance) return hn::MulAdd(difference, difference, sum);
  const Vector total = hn::Max(hn::Add(x, y), hn::Set(Tag(), std::numeric_limits<float>::min()));
  return hn::MulAdd(difference, hn::Div(difference, total), sum);
}

/// Measures kRows rows against the first `width` vectors of one panel, kSums x kLanes of them at a time, with all their
/// sums in registers.
template <Measure kMeasure, std::size_t kRows, std::size_t kSums>
HWY_INLINE void measure_tile(const float* const* rows, const float* panel, std::size_t width, std::size_t dimensions,
                             float* tile) {
  const Tag tag;
  for (std::size_t lane = 0; lane < width; lane += kSums * kLanes) {
    Vector sums[kRows][kSums];
#pragma GCC unroll 16
    for (std::size_t n = 0; n < kRows * kSums; ++n) sums[n / kSums][n % kSums] = hn::Zero(tag);
    for (std::size_t k = 0; k < dimensions; ++k) {
      Vector columns[kSums];
#pragma GCC unroll 2
      for (std::size_t v = 0; v < kSums; ++v) {
        hwy::Prefetch(panel + k * kPanel + lane + v * kLanes + kLookAhead);
        columns[v] = hn::Load(tag, panel + k * kPanel + lane + v * kLanes);
      }
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kRows; ++i) {
        const Vector x = hn::Set(tag, rows[i][k]);
#pragma GCC unroll 2
        for (std::size_t v = 0; v < kSums; ++v) sums[i][v] = add_term<kMeasure>(x, columns[v], sums[i][v]);
      }
    }
#pragma GCC unroll 16
    for (std::size_t n = 0; n < kRows * kSums; ++n)
      hn::StoreU(sums[n / kSums][n % kSums], tag, tile + n / kSums * kPanel + lane + n % kSums * kLanes);
  }
}

template <Measure kMeasure, std::size_t kRows = kRowsAtOnce>
void measure_panel(std::span<const float* const> rows, const PackedRows& packed, std::size_t first, std::size_t width,
                   std::span<float* const> out) {
  std::array<float, kRows * kPanel> tile;
  for (; rows.size() >= kRows; rows = rows.subspan(kRows), out = out.subspan(kRows)) {
    if (kRows == kRowsAtOnce && width <= kLanes) {  // As when one image is classified.
      measure_tile<kMeasure, kRows, 1>(rows.data(), packed.panel(first), width, packed.dimensions(), tile.data());
    } else {
      measure_tile<kMeasure, kRows, 2>(rows.data(), packed.panel(first), width, packed.dimensions(), tile.data());
    }
    for (std::size_t i = 0; i < kRows; ++i) std::memcpy(out[i] + first, &tile[i * kPanel], width * sizeof(float));
  }
  if constexpr (kRows > 1) measure_panel<kMeasure, kRows / 2>(rows, packed, first, width, out);
}

void measure_panels(Measure measure, std::span<const float* const> rows, const PackedRows& packed, std::size_t first,
                    std::size_t last, std::span<float* const> out) {
  constexpr std::array kByMeasure{measure_panel<Measure::SquaredDistance>, measure_panel<Measure::Dot>,
                                  measure_panel<Measure::ChiSquared>, measure_panel<Measure::Intersection>};
  for (; first < last; first += kPanel) {
    kByMeasure[static_cast<std::size_t>(measure)](rows, packed, first, std::min(kPanel, last - first), out);
  }
}

}  // namespace
}  // namespace svmtool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace svmtool {

HWY_EXPORT(measure_panels);

PackedRows::PackedRows(VectorsView rows) : count_(rows.rows), dimensions_(rows.cols) {
  if (rows.is_sparse()) {
    inverted_.emplace(rows);
    return;
  }
  allocate();
  for (std::size_t first = 0; first < count_; first += kPanel)
    fill_panel(first, rows.row_range(first, std::min(kPanel, count_ - first)));
}

PackedRows::PackedRows(const VectorSource& source) : count_(source.count) {
  const Indices all = all_indices(count_);
  const Vectors none = source.select({});
  dimensions_ = none.cols();
  if (none.is_sparse()) {
    inverted_.emplace(source.select(all));
    return;
  }
  allocate();
  parallel_chunks(count_, kPanel, [&](std::size_t first, std::size_t count) {
    fill_panel(first, source.select(std::span(all).subspan(first, count)));
  });
}

void PackedRows::allocate() {
  values_.resize((count_ + kPanel - 1) / kPanel * kPanel * dimensions_ + HWY_NAMESPACE::kLookAhead);
}

void PackedRows::fill_panel(std::size_t first, VectorsView rows) {
  std::array<const float*, kPanel> sources{};
  for (std::size_t i = 0; i < rows.rows; ++i) sources[i] = rows.row(i).data();
  float* out = values_.data() + first * dimensions_;
  for (std::size_t k = 0; k < dimensions_; ++k, out += kPanel) {
    for (std::size_t i = 0; i < rows.rows; ++i) out[i] = sources[i][k];
  }
}

void measure_rows(Measure measure, VectorsView rows, const PackedRows& packed, std::size_t first, std::size_t last,
                  std::span<float* const> out) {
  if (const std::optional<InvertedRows>& inverted = packed.inverted())
    return inverted->measure(measure, rows, first, last, out);
  Vectors filled(0, rows.cols);
  if (rows.is_sparse()) {
    filled.append(rows);
    rows = filled;
  }
  std::vector<const float*> sources(rows.rows);
  for (std::size_t i = 0; i < rows.rows; ++i) sources[i] = rows.row(i).data();
  HWY_DYNAMIC_DISPATCH(measure_panels)(measure, sources, packed, first, last, out);
}

void measure_rows(Measure measure, VectorsView rows, const PackedRows& packed, std::size_t first, std::size_t last,
                  MatrixView<float> out) {
  std::vector<float*> targets(rows.rows);
  for (std::size_t i = 0; i < rows.rows; ++i) targets[i] = out.row(i).data();
  measure_rows(measure, rows, packed, first, last, targets);
}

}  // namespace svmtool
#endif
