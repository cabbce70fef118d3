#include "data/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>
#include <variant>

#include "base/indices.hpp"
#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "io/cell.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

TargetKind target_kind(const Target& target) {
  if (std::holds_alternative<double>(target)) return TargetKind::Number;
  return std::holds_alternative<LabelSet>(target) ? TargetKind::Set : TargetKind::Class;
}

Target converted(const Sample& sample, TargetKind kind) {
  const std::string text = target_text(sample.target);
  if (target_kind(sample.target) == TargetKind::Set) {
    throw Error(fmt::format("the data hold sets of labels, where {} are needed", targets_noun(kind)));
  }
  if (kind == TargetKind::Class) return text;
  if (std::optional<LabelSet> list = list_in(text); list && kind == TargetKind::Set) {
    sort_unique(*list);
    return std::move(*list);
  }
  // Sorting predictions into folders puts the images without labels in _none.
  if (kind == TargetKind::Set) return split_labels(text == "_none" ? "" : text);
  if (const std::optional<double> value = parse_number(trim(text))) return *value;
  throw Error(
      fmt::format("a regression needs numbers, but the label of {} is {}", in_quotes(sample.name()), in_quotes(text)),
      "write numbers with a decimal point, or give a sheet with a column of them, and name that with `label_column`");
}

/// Whether the labels look like measurements: many different numbers, which have fractions or seldom recur.
bool look_continuous(const Labels& labels) {
  constexpr std::size_t kMinValues = 10;
  constexpr std::size_t kFewEach = 3;
  if (labels.classes.size() < kMinValues) return false;
  bool has_fractions = false;
  double largest = 0;
  for (const std::string& name : labels.classes) {
    const std::optional<LocalisedNumber> number = parse_localised_number(trim(name));
    if (!number) return false;
    has_fractions = has_fractions || number->value != std::floor(number->value);
    largest = std::max(largest, std::abs(number->value));
  }
  const Indices sizes = class_sizes(labels.ids, labels.classes.size());
  const std::size_t rare = std::ranges::count_if(sizes, [](std::size_t size) { return size <= kFewEach; });
  // Numbered classes may have a rare one among them, or have been collected with the same few samples each.
  const bool is_even = std::ranges::min(sizes) > 1 && std::ranges::min(sizes) == std::ranges::max(sizes);
  const bool seldom_recur = rare >= std::max<std::size_t>(2, sizes.size() / 20) && !is_even;
  // Numbered classes may also show themselves by having no gaps, with most numbers recurring.
  const bool are_numbered = largest <= static_cast<double>(sizes.size()) && 2 * rare < sizes.size();
  return has_fractions || (seldom_recur && !are_numbered);
}

void require_plain_classes(std::span<const Sample> samples) {
  const Labels labels = number_classes(samples);
  const auto parts_of = [](const std::string& name) { return list_in(name).value_or(split_labels(name)); };
  // "cat;dog" is a list if a cat or a dog is in another label too.
  std::unordered_map<std::string, std::size_t> uses;
  for (const std::string& name : labels.classes) {
    for (const std::string& part : parts_of(name)) ++uses[part];
  }
  const auto joined = std::ranges::find_if(labels.classes, [&](const std::string& name) {
    // "[0, 10]" may be a range, but words in quotes and brackets are always a list.
    if (name.find_first_of("'\"") != std::string::npos && list_in(name).value_or(LabelSet()).size() > 1) return true;
    const LabelSet parts = parts_of(name);
    return parts.size() > 1 && std::ranges::any_of(parts, [&](const std::string& part) { return uses[part] > 1; });
  });
  if (joined != labels.classes.end()) {
    throw Error(fmt::format("the label {} looks like several labels", in_quotes(*joined)),
                "use `task` multi-label; or, if it names one class, `task` classes");
  }
  if (look_continuous(labels)) {
    throw Error(fmt::format("the labels are {} different numbers, and look like measurements", labels.classes.size()),
                "to predict a number, use `task` regression; or, if each number names a class, `task` classes");
  }
}

/// "cat 50, dog 40"
std::string sizes_text(const NameCounts& counts) {
  constexpr std::size_t kMaxShown = 12;
  std::vector<std::string> shown;
  Indices others;
  for (const auto& [name, size] : counts) {
    if (shown.size() == kMaxShown) others.push_back(size);
    if (shown.size() < kMaxShown) shown.push_back(fmt::format("{} {}", printable(name.substr(0, 60)), size));
  }
  if (others.empty()) return join(shown, ", ");
  const auto [least, most] = std::ranges::minmax(others);
  return fmt::format("{}, and {} more of {}", join(shown, ", "), others.size(),
                     least == most ? std::to_string(least) : fmt::format("{} to {}", least, most));
}

}  // namespace

bool holds_labels(std::string_view cell) { return joins_labels(cell) || list_in(cell); }

std::vector<std::string> target_names(std::span<const Sample> samples) {
  return target_kind(samples) == TargetKind::Class ? number_classes(samples).classes : number_sets(samples).labels;
}

std::string targets_phrase(TargetKind kind, std::size_t names) {
  if (kind == TargetKind::Number) return "with a number each";
  return kind == TargetKind::Set ? "with " + count_of(names, "label") : "in " + count_of(names, "class");
}

std::string describe_targets(std::span<const Sample> samples, const NameCounts& counts) {
  std::vector<double> numbers;
  for (const Sample& sample : samples) {
    if (const auto* number = std::get_if<double>(&sample.target)) numbers.push_back(*number);
  }
  if (!numbers.empty())
    return fmt::format(" with numbers from {:.7g} to {:.7g}", std::ranges::min(numbers), std::ranges::max(numbers));
  const std::size_t bare = std::ranges::count(samples, Target(LabelSet()), &Sample::target);
  return fmt::format(" {} ({}){}", targets_phrase(target_kind(samples), counts.size()), sizes_text(counts),
                     bare == 0 ? "" : fmt::format(", {} of them with none", bare));
}

const char* targets_noun(TargetKind kind) {
  return kind == TargetKind::Number ? "numbers" : kind == TargetKind::Set ? "sets of labels" : "classes";
}

TargetKind target_kind(std::span<const Sample> samples) {
  for (const Sample& sample : samples) {
    if (!std::holds_alternative<std::monostate>(sample.target)) return target_kind(sample.target);
  }
  return TargetKind::Class;
}

void require_targets(std::span<const Sample> samples, TargetKind kind) {
  if (samples.empty()) throw Error("there are no samples");
  if (target_kind(samples) != kind) {
    throw Error(
        fmt::format("the data hold {}, where {} are needed", targets_noun(target_kind(samples)), targets_noun(kind)));
  }
  ClassLimit limit;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Target& target = samples[i].target;
    const auto fail = [&](std::string_view fault) {
      throw Error(fmt::format("sample {} ({}) has {}", i + 1, in_quotes(samples[i].name()), fault));
    };
    if (kind == TargetKind::Class && samples[i].label().empty()) fail("no class");
    if (target_kind(target) != kind) fail(kind == TargetKind::Number ? "no number" : "no set of labels");
    if (kind == TargetKind::Number && !(std::abs(std::get<double>(target)) <= kMaxFeatureMagnitude))
      fail(fmt::format("the target {}, and the limit is {:g}", target_text(target), kMaxFeatureMagnitude));
    for (const std::string& label : names_in_target(target)) {
      if (label.empty()) fail("a label without a name");
      limit.add(label);
    }
  }
}

void require_class_targets(std::span<const Sample> samples, std::string_view work) {
  if (target_kind(samples) == TargetKind::Class) return;
  throw UsageError(fmt::format("{} needs classes, but the data hold {}", work, targets_noun(target_kind(samples))));
}

std::string target_text(const Target& target) {
  if (const auto* number = std::get_if<double>(&target)) return fmt::to_string(*number);
  return join(names_in_target(target), ";");
}

LabelSet split_labels(std::string_view cell, std::string_view separators) {
  LabelSet labels;
  for (std::size_t start = 0, end = 0; start < cell.size(); start = end + 1) {
    end = std::min(cell.find_first_of(separators, start), cell.size());
    const std::string_view label = trim(cell.substr(start, end - start));
    if (!label.empty()) labels.emplace_back(label);
  }
  sort_unique(labels);
  return labels;
}

NumberedSets number_sets(std::span<const Sample> samples) {
  std::set<std::string> names;
  for (const Sample& sample : samples) {
    if (const auto* set = std::get_if<LabelSet>(&sample.target)) names.insert(set->begin(), set->end());
  }
  NumberedSets numbered{{names.begin(), names.end()}, std::vector<std::vector<ClassId>>(samples.size())};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto* set = std::get_if<LabelSet>(&samples[i].target);
    if (set == nullptr) continue;
    for (const std::string& label : *set) numbered.sets[i].push_back(find_class(numbered.labels, label).value());
    sort_unique(numbered.sets[i]);
  }
  return numbered;
}

LabelSet label_names(std::span<const std::string> names, std::span<const ClassId> labels) {
  LabelSet set;
  for (const ClassId label : labels) set.push_back(names[label]);
  return set;
}

void settle_targets(std::span<Sample> samples, std::optional<TargetKind> kind) {
  if (!kind) return require_plain_classes(samples);
  for (Sample& sample : samples) {
    const bool has_target = !std::holds_alternative<std::monostate>(sample.target);
    if (has_target && target_kind(sample.target) != kind) sample.target = converted(sample, *kind);
  }
}

Indices unite_labels(std::span<Sample> samples, std::span<const std::string> keys) {
  Indices firsts;
  std::unordered_map<std::string_view, std::size_t> first_with;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::size_t first = first_with.emplace(keys[i], i).first->second;
    if (first == i) {
      firsts.push_back(i);
      continue;
    }
    auto& all = std::get<LabelSet>(samples[first].target);
    const auto& more = std::get<LabelSet>(samples[i].target);
    all.insert(all.end(), more.begin(), more.end());
    sort_unique(all);
  }
  return firsts;
}

bool unite_labels_by_path(std::vector<Sample>& samples) {
  if (target_kind(samples) != TargetKind::Set) return false;
  std::vector<std::string> paths(samples.size());
  std::ranges::transform(samples, paths.begin(), &Sample::path);
  samples = select(samples, unite_labels(samples, paths));
  return samples.size() < paths.size();
}

}  // namespace svmtool
