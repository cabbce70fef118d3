#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/labels.hpp"
#include "data/spellings.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

// The kinds of target: a class, a number or a set of labels.
namespace svmtool {

using LabelSet = std::vector<std::string>;

/// What joins several labels in one cell.
constexpr std::string_view kLabelSeparators = ";|";
constexpr bool joins_labels(std::string_view cell) {
  return cell.find_first_of(kLabelSeparators) != std::string_view::npos;
}

/// Whether a cell joins labels, or is a list in brackets.
bool holds_labels(std::string_view cell);

/// The kind of the first sample that has a target; classes if there is none.
TargetKind target_kind(std::span<const Sample> samples);

/// The classes or labels that the samples have, sorted. Numbers have none.
std::vector<std::string> target_names(std::span<const Sample> samples);

/// "in 10 classes", "with 4 labels" or "with a number each", where there are that many `names`.
std::string targets_phrase(TargetKind kind, std::size_t names);

/// " in 2 classes (cat 50, dog 40)" or " with numbers from 1 to 9". `counts` are the `count_names` of the samples.
std::string describe_targets(std::span<const Sample> samples, const NameCounts& counts);

/// "classes", "numbers" or "sets of labels", for messages.
const char* targets_noun(TargetKind kind);

/// Throws if there are no samples, or too many classes, or if a sample lacks a valid target of that `kind`.
void require_targets(std::span<const Sample> samples, TargetKind kind);

/// Throws a UsageError that names the `work` if the targets are numbers or sets.
void require_class_targets(std::span<const Sample> samples, std::string_view work);

/// The target as a cell of a table spells it.
std::string target_text(const Target& target);

/// The labels that `separators` join in a cell, sorted and each once.
LabelSet split_labels(std::string_view cell, std::string_view separators = kLabelSeparators);

/// The labels that the samples' sets have, sorted, and the ascending positions of each sample's own.
struct NumberedSets {
  std::vector<std::string> labels;
  std::vector<std::vector<ClassId>> sets;
};

NumberedSets number_sets(std::span<const Sample> samples);

/// The names at the positions `labels`.
LabelSet label_names(std::span<const std::string> names, std::span<const ClassId> labels);

/// Converts the targets to `kind`. Without a kind they stay classes, and this throws if they look like measurements, or
/// like lists of labels.
void settle_targets(std::span<Sample> samples, std::optional<TargetKind> kind);

/// Where several samples have the same key, the first gets the labels of them all. Returns the first of each key.
Indices unite_labels(std::span<Sample> samples, std::span<const std::string> keys);

/// Where the targets are sets, leaves one sample for each path, with all its labels. True if any were joined.
bool unite_labels_by_path(std::vector<Sample>& samples);

}  // namespace svmtool
