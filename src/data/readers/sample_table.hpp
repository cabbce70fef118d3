#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/labels.hpp"
#include "io/csv.hpp"
#include "io/line_reader.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// A CSV table whose rows are samples. It reads the columns `path`, `label` and `group`, in any letter case.
class SampleTable {
 public:
  SampleTable(const TextFile& file, bool need_labels);

  /// A manifest names images, and has no features.
  [[nodiscard]] bool is_manifest() const { return manifest_; }
  [[nodiscard]] const CsvReader& csv() const { return csv_; }

  /// The positions of the remaining columns that have a name.
  [[nodiscard]] const Indices& other_columns() const { return others_; }

  /// Reads the next row into `sample` and `cells`. False at the end of the table.
  bool next(Sample& sample, std::vector<std::string>& cells);

  /// Tells of what was guessed or left out, once all rows are read.
  void report(const std::string& path, Observer& observer) const;

 private:
  CsvReader csv_;
  bool need_labels_;
  bool manifest_ = false;
  std::optional<std::size_t> path_;
  std::optional<std::size_t> label_;
  std::optional<std::size_t> group_;
  Indices others_;
  Indices unnamed_;
  bool unnamed_has_values_ = false;
  ClassLimit class_limit_;
};

}  // namespace svmtool
