#include "data/label_lists.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/tokens.hpp"
#include "io/cell.hpp"

namespace svmtool {
namespace {

/// The evidence on a possible separator, from the words that it would split the cells into.
struct WordEvidence {
  bool joins = false;      ///< Some word stands alone, and four in five stand alone or recur; or all are numbers.
  bool is_shared = false;  ///< Some word is in two different cells.
};

WordEvidence weigh_words(std::span<const std::string> cells, std::string_view separator) {
  std::map<std::string, std::size_t> uses;
  std::set<std::string> alone;
  for (const std::string& cell : cells) {
    const LabelSet words = split_labels(cell, separator);
    for (const std::string& word : words) ++uses[word];
    if (words.size() == 1) alone.insert(words[0]);
  }
  const auto recurs = [&](const auto& use) { return use.second > 1 || alone.contains(use.first); };
  const auto is_number = [](const auto& use) { return parse_number(use.first).has_value(); };
  const bool nearly_all_recur = 5 * std::ranges::count_if(uses, recurs) >= 4 * std::ssize(uses);
  return {(!alone.empty() && nearly_all_recur) || std::ranges::all_of(uses, is_number),
          std::ranges::any_of(uses, [](const auto& use) { return use.second > 1; })};
}

}  // namespace

LabelLists::LabelLists(std::span<const std::string> cells, bool has_rows_for_labels) {
  bool has_lists = false;
  bool has_only_ticks = true;
  bool repeats_a_tick = false;
  for (const std::string& cell : cells) {
    const std::optional<LabelSet> list = list_in(cell, /*is_expected=*/true);
    const auto is_tick = [](const std::string& item) { return parse_number(item) && truth_of(item).has_value(); };
    has_only_ticks = has_only_ticks && list && std::ranges::all_of(*list, is_tick);
    if (!list) continue;
    has_lists = true;
    writes_empty_lists_ = writes_empty_lists_ || list->empty();
    repeats_a_tick = repeats_a_tick || std::set(list->begin(), list->end()).size() < list->size();
  }
  are_ticks_ = has_only_ticks && repeats_a_tick;
  if (std::ranges::any_of(cells, joins_labels) && !has_lists) return;
  doubtful_ = "[{";
  if (has_lists) return;

  for (const char* separator : {",", " "}) {
    const auto has_it = [&](const std::string& cell) { return cell.find(separator) != std::string::npos; };
    if (std::ranges::none_of(cells, has_it)) continue;
    const WordEvidence words = weigh_words(cells, separator);
    if (words.joins && !has_rows_for_labels) {
      separators_ = separator;
    } else if (*separator == ',' || (words.is_shared && !has_rows_for_labels)) {
      doubtful_ += separator;
    }
    return;
  }
}

std::optional<LabelSet> LabelLists::labels_in(const std::string& cell) const {
  if (const std::optional<LabelSet> list = list_in(cell, /*is_expected=*/true)) {
    std::set<std::string> labels;
    for (std::size_t i = 0; i < list->size(); ++i) {
      if (!are_ticks_ || truth_of((*list)[i]) == true) labels.insert(are_ticks_ ? std::to_string(i) : (*list)[i]);
    }
    return LabelSet(labels.begin(), labels.end());
  }
  const auto is_in_doubt = [&](char c) {
    return c == '[' || c == '{' ? cell.starts_with(c) : cell.find(c) != cell.npos;
  };
  if (std::ranges::any_of(doubtful_, is_in_doubt)) return std::nullopt;
  return lower_case(cell) == "none" ? LabelSet() : split_labels(cell, separators_);
}

std::string LabelLists::inference() const {
  if (are_ticks_) return "each list has a 0 or a 1 for the labels 0, 1, 2...";
  if (separators_ == kLabelSeparators) return "";
  return separators_ == " " ? "labels are joined by spaces" : "labels are joined by commas";
}

}  // namespace svmtool
