#include "solvers/row_sums.hpp"

// Highway compiles what follows once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/row_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace svmtool::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Several rows at once share the loads and stores of the sums.
template <std::size_t kRows, class Tag>
HWY_INLINE std::size_t subtract_vectors(Tag tag, const float* const* rows, const double* weights, std::size_t j,
                                        std::size_t last, double* HWY_RESTRICT sums) {
  const hn::Rebind<float, Tag> narrow;
  for (; j + hn::Lanes(tag) <= last; j += hn::Lanes(tag)) {
    auto sum = hn::LoadU(tag, sums + j);
    for (std::size_t i = 0; i < kRows; ++i) {
      sum = hn::NegMulAdd(hn::Set(tag, weights[i]), hn::PromoteTo(tag, hn::LoadU(narrow, rows[i] + j)), sum);
    }
    hn::StoreU(sum, tag, sums + j);
  }
  return j;
}

template <std::size_t kRows>
HWY_INLINE void subtract_group(const float* const* rows, const double* weights, std::size_t first, std::size_t last,
                               double* sums) {
  const std::size_t tail = subtract_vectors<kRows>(hn::ScalableTag<double>(), rows, weights, first, last, sums);
  subtract_vectors<kRows>(hn::CappedTag<double, 1>(), rows, weights, tail, last, sums);
}

void subtract_all(std::span<const float* const> rows, std::span<const double> weights, std::size_t first,
                  std::size_t last, double* sums) {
  constexpr std::size_t kGroup = 6;
  std::size_t i = 0;
  for (; i + kGroup <= rows.size(); i += kGroup) subtract_group<kGroup>(&rows[i], &weights[i], first, last, sums);
  for (; i < rows.size(); ++i) subtract_group<1>(&rows[i], &weights[i], first, last, sums);
}

}  // namespace
}  // namespace svmtool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace svmtool {

HWY_EXPORT(subtract_all);

void subtract_rows(std::span<const float* const> rows, std::span<const double> weights, std::size_t first,
                   std::size_t last, double* sums) {
  HWY_DYNAMIC_DISPATCH(subtract_all)(rows, weights, first, last, sums);
}

}  // namespace svmtool
#endif
