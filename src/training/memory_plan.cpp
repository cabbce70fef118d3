#include "training/memory_plan.hpp"

#include <algorithm>

#include "solvers/libsvm.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/training.hpp"

namespace svmtool {
namespace {

/// Beyond this, a larger search finds no better parameters, and libsvm is much slower than training by blocks.
constexpr std::size_t kLargeSet = 4000;
constexpr std::size_t kSmallestSearch = 100;

/// The distances of all pairs, and their copies for three folds of two thirds of the rows each.
std::size_t search_shared_bytes(std::size_t samples) { return 3 * samples * samples * sizeof(float); }

std::size_t libsvm_shared_bytes(std::size_t samples) {
  return samples * samples * sizeof(float) + LibsvmGram::bytes(samples);
}
std::size_t libsvm_bytes(std::size_t samples) {
  return libsvm_shared_bytes(samples) + LibsvmGram::training_bytes(samples);
}

std::size_t how_many_fit(std::size_t room, std::size_t taken, std::size_t each) {
  return std::max<std::size_t>(1, (room - std::min(room, taken)) / std::max<std::size_t>(1, each));
}

}  // namespace

MemoryPlan::MemoryPlan(const Matrix<float>& data, std::size_t samples, const TrainingOptions& options)
    : samples_(samples),
      libsvm_searches_(options.solver == Solver::Libsvm),
      own_features_(3 * samples * data.cols() * sizeof(float)),
      search_samples_(std::min(samples, kLargeSet)) {
  training_budget(options.memory).require(data.rows(), data.cols());
  spare_ = options.memory - data.values().size_bytes() - own_features_;
  while (search_samples_ > kSmallestSearch && search_bytes(search_samples_) > spare_)
    search_samples_ -= search_samples_ / 16;
  uses_libsvm_ = (samples <= kLargeSet || libsvm_searches_) && libsvm_bytes(samples) <= spare_;
}

std::size_t MemoryPlan::search_task_bytes(std::size_t samples) const {
  const std::size_t training = 2 * samples / 3;
  return training * samples * sizeof(float) + (libsvm_searches_ ? libsvm_bytes(training) : 0);
}

std::size_t MemoryPlan::search_bytes(std::size_t samples) const {
  return search_shared_bytes(samples) + search_task_bytes(samples);
}

std::size_t MemoryPlan::concurrent_runs() const {
  if (!uses_libsvm_) return 1;
  return how_many_fit(spare_ + own_features_, 0,
                      own_features_ + std::max(search_bytes(search_samples_), libsvm_bytes(samples_)));
}

MemoryPlan MemoryPlan::shared_by(std::size_t runs) const {
  MemoryPlan share = *this;
  share.spare_ = (spare_ + own_features_) / runs - own_features_;
  return share;
}

std::size_t MemoryPlan::search_workers() const {
  return how_many_fit(spare_, search_shared_bytes(search_samples_), search_task_bytes(search_samples_));
}

std::size_t MemoryPlan::libsvm_workers() const {
  return how_many_fit(spare_, libsvm_shared_bytes(samples_), LibsvmGram::training_bytes(samples_));
}

}  // namespace svmtool
