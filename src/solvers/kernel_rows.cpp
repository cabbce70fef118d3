#include "solvers/kernel_rows.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "kernel/gram.hpp"
#include "platform/system.hpp"
#include "solvers/row_sums.hpp"
#include "solvers/smo.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kColumnsAtOnce = 32 * PackedRows::kPanel;

}  // namespace

KernelRows::KernelRows(const Kernel& kernel, VectorSource features, std::size_t cache_bytes)
    : kernel_(kernel),
      features_(std::move(features)),
      packed_(features_),
      capacity_(std::clamp<std::size_t>(cache_bytes / (padded(size()) * sizeof(float)), 1, size())),
      storage_(reserve_untouched(capacity_ * padded(size()) * sizeof(float))),
      slot_of_(size(), slots_.end()) {}

Matrix<float> KernelRows::block(std::span<const std::size_t> samples) const {
  Matrix<float> gram(samples.size(), padded(samples.size()));
  fill_gram(kernel_, features_.select(samples), gram.view());
  return gram;
}

void KernelRows::subtract(std::span<const std::size_t> samples, std::span<const double> weights,
                          std::span<double> sums) {
  for (std::size_t first = 0; first < samples.size(); first += capacity_) {
    const std::size_t count = std::min(capacity_, samples.size() - first);
    subtract_batch(samples.subspan(first, count), weights.subspan(first, count), sums);
  }
}

void KernelRows::subtract_batch(std::span<const std::size_t> samples, std::span<const double> weights,
                                std::span<double> sums) {
  // Rows that are here already move to the front first, so that claiming slots for the others cannot evict them.
  for (const std::size_t sample : samples) {
    if (slot_of_[sample] != slots_.end()) slots_.splice(slots_.begin(), slots_, slot_of_[sample]);
  }
  std::vector<const float*> rows;
  Indices missing;
  std::vector<float*> missing_rows;
  for (const std::size_t sample : samples) {
    if (slot_of_[sample] == slots_.end()) {
      missing.push_back(sample);
      missing_rows.push_back(claim_slot(sample));
    }
    rows.push_back(slot_of_[sample]->values);
  }
  const Vectors missing_features = features_.select(missing);
  parallel_chunks(size(), kColumnsAtOnce, [&](std::size_t first, std::size_t count) {
    measure_rows(kernel_.type->measure, missing_features, packed_, first, first + count, missing_rows);
    for (float* row : missing_rows) kernel_.map({row + first, count});
    subtract_rows(rows, weights, first, first + count, sums.data());
  });
}

float* KernelRows::claim_slot(std::size_t sample) {
  float* values = static_cast<float*>(storage_.get()) + slots_.size() * padded(size());
  if (slots_.size() == capacity_) {
    values = slots_.back().values;
    slot_of_[slots_.back().sample] = slots_.end();
    slots_.pop_back();
  }
  slot_of_[sample] = slots_.insert(slots_.begin(), {sample, values});
  return values;
}

}  // namespace svmtool
