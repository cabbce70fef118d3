#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/resources.hpp"

namespace svmtool {

/// How a model came about. Prediction does not depend on it.
struct TrainingRecord {
  std::string release;
  std::string solver;  ///< "libsvm" or "blocks".
  double cost = 1;
  std::optional<double> mix;  ///< See `TrainingOptions`. Set if the features have both a network and other descriptors.
  bool balanced = false;
  std::uint64_t seed = 0;
  double validation_error = 0;
  std::vector<std::size_t> class_sizes;
  std::vector<std::uint64_t> content;  ///< The training samples' content hashes, sorted.
};

/// The whole way from a picture to an answer: an extractor's settings, and a head that was learned on its features.
/// It never changes, so copies are cheap and any number of threads may use one at once.
class SVMTOOL_API Model {
 public:
  /// Defined inside the library.
  struct Contents;
  explicit Model(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  /// Whatever the file holds, this either throws an Error that names it, or returns a model that is safe to use.
  [[nodiscard]] static Model load(const std::string& path);
  /// The same within `memory`, whose `held` grows by what the model takes.
  [[nodiscard]] static Model load(const std::string& path, FeatureBudget& memory);
  /// Replaces the file at `path` only when the new one is complete.
  void save(const std::string& path) const;

  /// The same model with its network's weights inside, so that it works on a machine that is offline.
  [[nodiscard]] Model self_contained(Observer& observer = Observer::none()) const;

  [[nodiscard]] const FeatureSpace& space() const;
  [[nodiscard]] const TrainingRecord& record() const;
  /// Sorted by name.
  [[nodiscard]] const std::vector<std::string>& classes() const;
  [[nodiscard]] const Kernel& kernel() const;
  [[nodiscard]] bool gives_confidence() const;
  [[nodiscard]] bool gives_novelty() const;

  [[nodiscard]] const Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<const Contents> contents_;
};

}  // namespace svmtool
