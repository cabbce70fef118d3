#pragma once

#include <cstddef>
#include <memory>

#include "base/views.hpp"
#include "solvers/machine.hpp"
#include "svmtool/matrix.hpp"

struct svm_node;

namespace svmtool {

/// A Gram matrix in the form that libsvm takes for a precomputed kernel. One serves every class and every C.
class LibsvmGram {
 public:
  /// The memory of the matrix, and the further memory of each `train` while it runs.
  static constexpr std::size_t bytes(std::size_t samples) { return 16 * samples * (samples + 1); }
  static constexpr std::size_t training_bytes(std::size_t samples) {
    return std::min(4 * samples, std::size_t{4096}) * samples;
  }

  /// Copies the first n columns of `gram`, which has n rows.
  explicit LibsvmGram(MatrixView<const float> gram);
  ~LibsvmGram();

  /// Safe to call from several threads.
  [[nodiscard]] Machine train(const Problem& problem, double cost, double tolerance = kTolerance) const;

 private:
  std::size_t samples_;
  std::unique_ptr<svm_node[]> nodes_;
};

}  // namespace svmtool
