#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/spellings.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// Gathers what the readers have inferred, so that the user is told in one line before any long work.
class Account {
 public:
  explicit Account(Observer& observer) : observer_(observer) {}

  [[nodiscard]] Observer& observer() const { return observer_; }
  void add(std::string fact);
  /// Gives each class one spelling: that of a model, or of the paths that were read before, if they have it.
  void unite_names(std::span<Sample> samples, const ReadOptions& options);

  /// Returns "90 images in 2 classes (cat 50, dog 40)" and then the facts so far, which it forgets.
  std::vector<std::string> take_facts(std::span<const Sample> samples, std::string_view noun, bool labelled);
  /// Notes "photos: 90 images in 2 classes (cat 50, dog 40); the part train", unless there are no labels and no facts.
  void tell(std::span<const std::string> paths, std::span<const Sample> samples, std::string_view noun, bool labelled);

  std::string target_column;          ///< Becomes `Features::target_column`.
  std::string inferred_group_column;  ///< Empty unless the groups come from a column that nobody named.

 private:
  Observer& observer_;
  std::vector<std::string> facts_;
  NameCounts names_;
};

}  // namespace svmtool
