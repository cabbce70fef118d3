#include "learning/memory_plan.hpp"

#include "base/memory.hpp"
#include "features/rows.hpp"
#include "features/tuning_memory.hpp"
#include "learning/folds.hpp"
#include "learning/search.hpp"
#include "solvers/libsvm.hpp"

namespace svmtool {
namespace {

/// Beyond this, a larger search finds no better parameters, and libsvm is much slower than training by blocks.
constexpr std::size_t kLargeSet = 4000;
constexpr std::size_t kSmallestSearch = 100;

/// Sparse features are a small part of what libsvm's dense matrix takes, so they leave it sooner.
constexpr std::size_t kLargeSparseSet = 2000;
constexpr std::size_t kWorkspace = 2 * kMebibyte;

std::size_t libsvm_shared_bytes(std::size_t samples) {
  return samples * samples * sizeof(float) + LibsvmGram::bytes(samples);
}
std::size_t libsvm_bytes(std::size_t samples) {
  return libsvm_shared_bytes(samples) + LibsvmGram::training_bytes(samples);
}

/// What one run on `samples` of the rows takes besides its matrices.
std::size_t run_bytes(const DataSize& size, std::size_t samples, Solver solver) {
  // One copy of the features at a time: weighted, then packed, then as support vectors. What is measured as a whole
  // is gathered and packed beside it.
  const bool is_whole = solver == Solver::Libsvm || size.bytes != size.samples * size.dimensions * sizeof(float);
  const std::size_t gathered = is_whole ? samples : std::min(samples, std::max(kLargeSet, kHandful * size.classes));
  const std::size_t references = std::min(samples, size.classes * references_per_class(size.classes));
  const std::size_t rows = samples + 2 * gathered + references + 2 * PackedRows::kPanel;
  // For a sample and a class, at most a coefficient, and a held-out decision with its copy.
  return rows * (size.bytes / std::max<std::size_t>(1, size.samples)) +
         size.classes * (12 * samples + 16 * std::min(samples, kLargeSet));
}

/// The memory for tuned features. Each set that may be tuned gets its own.
std::size_t bytes_for_tuned(const DataSize& size, const TrainingOptions& options) {
  const auto tunes = [](const FeatureSet& set) { return tuning_of(set.name) != Tuning::Never; };
  return std::ranges::count_if(options.feature_sets, tunes) * tuned_feature_bytes(size);
}

std::size_t how_many_fit(std::size_t room, std::size_t taken, std::size_t each) {
  return std::max<std::size_t>(1, (room - std::min(room, taken)) / std::max<std::size_t>(1, each));
}

}  // namespace

FeatureBudget training_budget(const TrainingOptions& options) {
  FeatureBudget budget = search_budget(options);
  const bool one_point = search_steps(options.grid) * options.grid.costs.size() == kInnerFolds;
  if (!one_point || options.feature_sets.size() > 1 || options.solver == Solver::Libsvm) return budget;
  if (!options.feature_sets.empty() && tuning_of(options.feature_sets.front().name) != Tuning::Never) return budget;
  // With nothing to choose, a large set is not searched, however many classes would swell that search.
  budget.work = [searching = budget.work](const DataSize& size) {
    return size.samples <= kLargeSet ? searching(size)
                                     : size.bytes + run_bytes(size, size.samples, Solver::Fast) + kWorkspace;
  };
  return budget;
}

FeatureBudget search_budget(const TrainingOptions& options) {
  return {.bytes = options.memory, .work = [options](const DataSize& size) {
            const MemoryPlan plan(size, size.samples, options);
            return size.bytes + plan.own_ + std::max(kWorkspace, plan.search_bytes(kSmallestSearch));
          }};
}

MemoryPlan::MemoryPlan(const DataSize& size, std::size_t samples, const TrainingOptions& options)
    : samples_(samples),
      classes_(size.classes),
      costs_(options.grid.costs.size()),
      libsvm_searches_(options.solver == Solver::Libsvm),
      own_(run_bytes(size, samples, options.solver) + bytes_for_tuned(size, options)),
      search_samples_(std::min(samples, kLargeSet)) {}

MemoryPlan::MemoryPlan(const Features& data, std::size_t samples, const TrainingOptions& options,
                       const FeatureBudget& budget)
    : MemoryPlan(size_of(data), samples, options) {
  budget.require(size_of(data));
  spare_ = options.memory - FeatureBudget{.held = budget.held}.needed(size_of(data)) - own_;
  while (search_samples_ > kSmallestSearch && search_bytes(search_samples_) > spare_)
    search_samples_ -= search_samples_ / 16;
  const bool is_small = samples <= (data.vectors.is_sparse() ? kLargeSparseSet : kLargeSet);
  uses_libsvm_ = (is_small || libsvm_searches_) && libsvm_bytes(samples) <= spare_;
}

/// How many samples a search uses. It takes a handful of each class, whatever its `limit`.
std::size_t MemoryPlan::searched(std::size_t limit) const {
  return std::min(samples_, std::max(limit, kHandful * classes_));
}

/// The distances of all pairs, and their copies for three folds of two thirds of the rows each.
std::size_t MemoryPlan::search_shared_bytes(std::size_t limit) const {
  return 3 * searched(limit) * searched(limit) * sizeof(float);
}

/// One fold's Gram matrix, and its decisions for each C.
std::size_t MemoryPlan::search_task_bytes(std::size_t limit) const {
  const std::size_t samples = searched(limit);
  const std::size_t training = 2 * samples / 3;
  return training * samples * sizeof(float) + (costs_ + 1) * (samples - training) * classes_ * sizeof(double) +
         (libsvm_searches_ ? libsvm_bytes(training) : 0);
}

std::size_t MemoryPlan::search_bytes(std::size_t limit) const {
  return search_shared_bytes(limit) + search_task_bytes(limit);
}

std::size_t MemoryPlan::concurrent_runs() const {
  if (!uses_libsvm_) return 1;
  return how_many_fit(spare_ + own_, 0, own_ + std::max(search_bytes(search_samples_), libsvm_bytes(samples_)));
}

MemoryPlan MemoryPlan::shared_by(std::size_t runs) const {
  MemoryPlan share = *this;
  share.spare_ = (spare_ + own_) / runs - own_;
  return share;
}

std::size_t MemoryPlan::search_workers() const {
  return how_many_fit(spare_, search_shared_bytes(search_samples_), search_task_bytes(search_samples_));
}

std::size_t MemoryPlan::libsvm_workers() const {
  return how_many_fit(spare_, libsvm_shared_bytes(samples_), LibsvmGram::training_bytes(samples_));
}

}  // namespace svmtool
