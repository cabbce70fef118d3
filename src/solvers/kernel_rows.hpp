#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "kernel/measure.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/vectors.hpp"

namespace svmtool {

/// The Gram matrix of a large set, never held whole. Rows are computed when needed, and the most recently used are
/// kept. Results do not depend on how many are kept.
class KernelRows {
 public:
  /// Besides the cache, it holds a packed copy of the `features`.
  KernelRows(const Kernel& kernel, VectorSource features, std::size_t cache_bytes);

  [[nodiscard]] std::size_t size() const { return features_.count; }

  /// The kernel between every two of `samples`, in rows padded for Smo.
  [[nodiscard]] Matrix<float> block(std::span<const std::size_t> samples) const;

  /// Subtracts weights[i] times the row of samples[i] from `sums`, on all cores. No sample is given twice.
  void subtract(std::span<const std::size_t> samples, std::span<const double> weights, std::span<double> sums);

 private:
  struct Slot {
    std::size_t sample;
    float* values;
  };

  void subtract_batch(std::span<const std::size_t> samples, std::span<const double> weights, std::span<double> sums);
  float* claim_slot(std::size_t sample);

  Kernel kernel_;
  VectorSource features_;
  PackedRows packed_;
  std::size_t capacity_;
  std::shared_ptr<void> storage_;
  std::list<Slot> slots_;                           ///< The most recently used first.
  std::vector<std::list<Slot>::iterator> slot_of_;  ///< By sample; `slots_.end()` if it has none.
};

}  // namespace svmtool
