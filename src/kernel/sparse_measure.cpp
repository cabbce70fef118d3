#include "kernel/sparse_measure.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace svmtool {
namespace {

template <Measure kMeasure>
double lone_term(double x) {
  return kMeasure == Measure::SquaredDistance ? x * x : kMeasure == Measure::ChiSquared ? x : 0;
}

/// t(x, y) - t(x, 0) - t(0, y)
template <Measure kMeasure>
double shared_term(double x, double y) {
  if constexpr (kMeasure == Measure::SquaredDistance) return -2 * x * y;
  if constexpr (kMeasure == Measure::ChiSquared) return x + y > 0 ? -4 * x * y / (x + y) : 0;
  return kMeasure == Measure::Dot ? x * y : std::min(x, y);
}

}  // namespace

InvertedRows::InvertedRows(VectorsView rows) : squares_(rows.rows), sums_(rows.rows) {
  for (std::uint32_t i = 0; i < rows.rows; ++i) {
    rows.for_each(i, [&](std::size_t column, float value) {
      entries_.push_back({static_cast<std::uint32_t>(column), i, value});
      squares_[i] += lone_term<Measure::SquaredDistance>(value);
      sums_[i] += lone_term<Measure::ChiSquared>(value);
    });
  }
  std::ranges::stable_sort(entries_, {}, &Entry::column);
}

template <Measure kMeasure>
void InvertedRows::measure_as(VectorsView rows, std::size_t first, std::size_t last,
                              std::span<float* const> out) const {
  constexpr bool kIsDistance = kMeasure == Measure::SquaredDistance || kMeasure == Measure::ChiSquared;
  const std::vector<double>& lone_sums = kMeasure == Measure::SquaredDistance ? squares_ : sums_;
  const auto place = [](const Entry& entry) { return std::pair<std::size_t, std::size_t>(entry.column, entry.row); };
  std::vector<double> shared;
  for (std::size_t i = 0; i < rows.rows; ++i) {
    shared.assign(last - first, 0);
    double lone = 0;
    rows.for_each(i, [&](std::size_t column, float value) {
      if (value == 0) return;
      lone += lone_term<kMeasure>(value);
      auto entry = std::ranges::lower_bound(entries_, std::pair(column, first), {}, place);
      for (; entry != entries_.end() && entry->column == column && entry->row < last; ++entry)
        shared[entry->row - first] += shared_term<kMeasure>(value, entry->value);
    });
    for (std::size_t j = first; j < last; ++j) {
      const double sum = shared[j - first];
      out[i][j] = static_cast<float>(kIsDistance ? std::max(0.0, lone + lone_sums[j] + sum) : sum);
    }
  }
}

void InvertedRows::measure(Measure measure, VectorsView rows, std::size_t first, std::size_t last,
                           std::span<float* const> out) const {
  constexpr std::array kByMeasure{
      &InvertedRows::measure_as<Measure::SquaredDistance>, &InvertedRows::measure_as<Measure::Dot>,
      &InvertedRows::measure_as<Measure::ChiSquared>, &InvertedRows::measure_as<Measure::Intersection>};
  (this->*kByMeasure[static_cast<std::size_t>(measure)])(rows, first, last, out);
}

}  // namespace svmtool
