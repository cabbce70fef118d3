#pragma once

#include <algorithm>
#include <cstddef>

#include "svmtool/training.hpp"

namespace svmtool {

/// How many training samples of each class a model may keep, to measure novelty against.
constexpr std::size_t references_per_class(std::size_t class_count) {
  constexpr std::size_t kInAll = 8192;
  return std::clamp<std::size_t>(kInAll / std::max<std::size_t>(1, class_count), 16, 256);
}

/// The budget `options.memory`, with the least that a run with a search needs.
FeatureBudget search_budget(const TrainingOptions& options);

/// How one training run spends the budget. What is computed depends on the budget alone. The thread count only decides
/// how much of it runs at once, so it never changes a result.
class MemoryPlan {
 public:
  /// For training on `samples` of the rows of `data`, with room for tuned features if any are asked for. Throws, with
  /// the amount needed, if `budget` says that this cannot be done.
  MemoryPlan(const Features& data, std::size_t samples, const TrainingOptions& options, const FeatureBudget& budget);

  /// Whether libsvm trains the model. If not, it is trained by blocks.
  [[nodiscard]] bool uses_libsvm() const { return uses_libsvm_; }
  /// The search uses a sample of this size if there are more.
  [[nodiscard]] std::size_t search_samples() const { return search_samples_; }

  /// How many such runs may go on at once. `shared_by` gives the plan for each of them.
  [[nodiscard]] std::size_t concurrent_runs() const;
  [[nodiscard]] MemoryPlan shared_by(std::size_t runs) const;

  [[nodiscard]] std::size_t search_workers() const;
  [[nodiscard]] std::size_t libsvm_workers() const;
  /// The cache of kernel rows gets less than all spare memory, since the allocator keeps some that the search has
  /// freed.
  [[nodiscard]] std::size_t row_cache_bytes() const { return spare_ - spare_ / 8; }

 private:
  friend FeatureBudget search_budget(const TrainingOptions& options);
  MemoryPlan(const DataSize& size, std::size_t samples, const TrainingOptions& options);

  [[nodiscard]] std::size_t searched(std::size_t limit) const;
  [[nodiscard]] std::size_t search_shared_bytes(std::size_t limit) const;
  [[nodiscard]] std::size_t search_task_bytes(std::size_t limit) const;
  [[nodiscard]] std::size_t search_bytes(std::size_t limit) const;

  std::size_t samples_;
  std::size_t classes_;
  std::size_t costs_;
  bool libsvm_searches_;
  std::size_t own_;        ///< The copies of the features that each run makes, and its machines.
  std::size_t spare_ = 0;  ///< What is left for matrices.
  std::size_t search_samples_;
  bool uses_libsvm_ = false;
};

}  // namespace svmtool
