#include "data/readers/sample_table.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>
#include <unordered_set>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/sample.hpp"
#include "io/csv.hpp"
#include "io/line_reader.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

constexpr std::array<std::string_view, 2> kKeyColumns{"label", "path"};

}  // namespace

SampleTable::SampleTable(const TextFile& file, bool need_labels) : csv_(file, kKeyColumns), need_labels_(need_labels) {
  std::unordered_set<std::string> names;
  for (std::size_t column = 0; column < csv_.header().size(); ++column) {
    const std::string name = lower_case(csv_.header()[column]);
    const bool reserved = name == "path" || name == "label" || name == "group";
    if (name.empty() || name.starts_with("unnamed: ")) {
      unnamed_.push_back(column);
    } else if (!names.insert(reserved ? name : csv_.header()[column]).second) {
      throw Error(csv_.place(column) + ": the header has this name twice", "give each column a name of its own");
    } else if (reserved) {
      (name == "path" ? path_ : name == "label" ? label_ : group_) = column;
    } else {
      others_.push_back(column);
    }
  }
  manifest_ = path_ && !names.contains("f0") && !names.contains("F0");
  if (need_labels && !label_) {
    throw Error(fmt::format("the table has no \"label\" column; its header is: {}", list_some(csv_.header())),
                "name the column of classes \"label\": path,label for images, or label,f0,f1,... for features");
  }
}

bool SampleTable::next(Sample& sample, std::vector<std::string>& cells) {
  if (!csv_.next(cells)) return false;
  const auto text = [&](const std::optional<std::size_t>& column, bool required) {
    if (!column) return std::string();
    if (required && trim(cells[*column]).empty()) {
      throw Error(csv_.place(*column) + ": the cell is empty", "fill it in, or remove the row");
    }
    return undo_csv_guards(cells[*column]);
  };
  sample = {
      .path = text(path_, manifest_), .target = class_target(text(label_, need_labels_)), .group = text(group_, false)};
  if (need_labels_) class_limit_.add(sample.label());
  for (const std::size_t column : unnamed_) unnamed_has_values_ = unnamed_has_values_ || !cells[column].empty();
  return true;
}

void SampleTable::report(const std::string& path, Observer& observer) const {
  csv_.lines().warn_of_guess(observer);
  if (unnamed_has_values_) {
    observer.warning({fmt::format("{}: left out {} without a name, such as row numbers", printable(path),
                                  count_of(unnamed_.size(), "column"))});
  }
}

}  // namespace svmtool
