#include "data/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <variant>

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "svmtool/error.hpp"

namespace svmtool {

Labels number_classes(std::span<const Sample> samples) {
  std::map<std::string_view, ClassId> ids;
  for (const Sample& sample : samples) ids[sample.label()];
  Labels labels;
  for (auto& [name, id] : ids) {
    id = static_cast<ClassId>(labels.classes.size());
    labels.classes.emplace_back(name);
  }
  for (const Sample& sample : samples) labels.ids.push_back(ids[sample.label()]);
  return labels;
}

std::span<const std::string> names_in_target(const Target& target) {
  if (const auto* name = std::get_if<std::string>(&target)) return {name, 1};
  if (const auto* set = std::get_if<std::vector<std::string>>(&target)) return *set;
  return {};
}

std::size_t count_classes(std::span<const Sample> samples) {
  std::unordered_set<std::string_view> names;
  for (const Sample& sample : samples) {
    names.insert(sample.label());
    for (const std::string& name : names_in_target(sample.target)) names.insert(name);
  }
  return names.size();
}

std::optional<ClassId> find_class(std::span<const std::string> classes, const std::string& name) {
  const auto found = std::ranges::lower_bound(classes, name);
  if (found == classes.end() || *found != name) return std::nullopt;
  return static_cast<ClassId>(found - classes.begin());
}

std::vector<std::size_t> class_sizes(std::span<const ClassId> ids, std::size_t class_count) {
  std::vector<std::size_t> sizes(class_count);
  for (const ClassId id : ids) ++sizes[id];
  return sizes;
}

std::vector<Indices> class_members(std::span<const ClassId> ids, std::size_t class_count) {
  std::vector<Indices> members(class_count);
  for (std::size_t i = 0; i < ids.size(); ++i) members[ids[i]].push_back(i);
  return members;
}

std::string numeric_class_name(std::string_view text) {
  constexpr double kLargestExact = 1e15;
  const std::optional<double> value = parse_number(text);
  return value && std::abs(*value) < kLargestExact ? fmt::format("{}", *value + 0.0) : std::string(text);
}

void ClassLimit::add(const std::string& label) {
  seen_.insert(label);
  if (seen_.size() > kMaxClasses) {
    throw Error(
        fmt::format("there are more than the limit of {} classes", kMaxClasses),
        "labels must name categories, not measurements or single samples; to predict a number, use `task` regression");
  }
}

}  // namespace svmtool
