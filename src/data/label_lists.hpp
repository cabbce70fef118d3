#pragma once

#include <optional>
#include <span>
#include <string>

#include "data/targets.hpp"

namespace svmtool {

/// How the cells of one column hold several labels. Brackets, semicolons and bars always make a list. Commas and spaces
/// may be part of a name, so they separate labels only where the whole column suggests it.
class LabelLists {
 public:
  LabelLists() = default;
  /// `cells` are the distinct cells of the column. If `has_rows_for_labels`, an image has a row for each of its labels,
  /// so a space is taken as part of a name.
  LabelLists(std::span<const std::string> cells, bool has_rows_for_labels);

  /// The labels of a cell, sorted and each once. Nothing if it could as well be one label as several.
  [[nodiscard]] std::optional<LabelSet> labels_in(const std::string& cell) const;

  /// Whether some cell is an empty list. A blank cell then means "unknown", and not "no labels".
  [[nodiscard]] bool writes_empty_lists() const { return writes_empty_lists_; }
  /// What was inferred, as a phrase for the user. Empty if nothing had to be.
  [[nodiscard]] std::string inference() const;

 private:
  std::string separators_{kLabelSeparators};
  std::string doubtful_;  ///< The characters that put a cell in doubt.
  bool writes_empty_lists_ = false;
  bool are_ticks_ = false;  ///< Each list has a 0 or a 1 for every label, and the labels are named by their positions.
};

}  // namespace svmtool
