#pragma once

#include <span>
#include <string>
#include <vector>

#include "evaluation/folds.hpp"
#include "features/rows.hpp"

// The report of a cross-validation.
namespace svmtool {

struct CvReport {
  const Features& data;
  const CvResult& result;
  const CvFolds& folds = *result.folds;
  const CvTrial& best = folds.rows.at(result.best);
  const Task& task = *best.task;

  /// "log", or "rich log" if the table has several feature sets.
  [[nodiscard]] std::string row_name(std::size_t row) const {
    const std::vector<CvRow>& rows = result.rows;
    return rows.front().features == rows.back().features ? rows[row].kernel
                                                         : rows[row].features + ' ' + rows[row].kernel;
  }
  [[nodiscard]] std::string data_hash_text() const { return fmt::format("{:016x}", data_hash(data)); }
};

/// Whether the best row really beats the others, in plain words.
std::string verdict_text(const CvReport& report);
/// What was run on which data: enough to repeat it.
std::string run_text(const CvReport& report);
/// Which samples stayed in one fold, and why.
std::string kept_together_text(const CvReport& report);
/// The shell command that trains the best row on all the data, which `data_words` name.
std::string train_command(const CvReport& report, std::span<const std::string> data_words);

/// The validation and test error of each row, unrounded.
Table error_numbers(const CvResult& result);
/// The errors of each row as bars, with their deviations.
Plot error_plot(const CvReport& report);
/// The validation error of one row over its grid, averaged over the folds, with the points that they chose.
Plot search_plot(const CvReport& report, std::size_t row);

/// Whether more labels are likely to help, by the learning curve of the best row.
std::string curve_text(const CvReport& report);
/// Adds the learning curve, and its `curve_text`.
void describe_curve(const CvReport& report, Document& document);

std::string cv_json(const CvReport& report);

}  // namespace svmtool
