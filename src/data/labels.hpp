#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

struct Labels {
  std::vector<std::string> classes;  ///< Sorted by name.
  std::vector<ClassId> ids;          ///< One for each sample.
};

Labels number_classes(std::span<const Sample> samples);

/// The class of a target, or the labels of its set. A number has no names.
std::span<const std::string> names_in_target(const Target& target);

/// The number of classes for a memory budget, in which each label of a set counts as one.
std::size_t count_classes(std::span<const Sample> samples);

std::optional<ClassId> find_class(std::span<const std::string> classes, const std::string& name);

/// How many of `ids` belong to each class.
std::vector<std::size_t> class_sizes(std::span<const ClassId> ids, std::size_t class_count);

/// The positions in `ids` of each class's samples.
std::vector<Indices> class_members(std::span<const ClassId> ids, std::size_t class_count);

/// The class that a number stands for: "+1", "1" and "1.0" are all "1". Other text is its own name.
std::string numeric_class_name(std::string_view text);

/// Counts classes while a file is read, and throws as soon as there are more than the limit.
class ClassLimit {
 public:
  void add(const std::string& label);
  [[nodiscard]] std::size_t count() const { return seen_.size(); }

 private:
  std::unordered_set<std::string> seen_;
};

}  // namespace svmtool
