#pragma once

#include <string>

#include "svmtool/evaluation/comparison.hpp"
#include "svmtool/evaluation/cross_validation.hpp"
#include "svmtool/report/table.hpp"

namespace svmtool {

/// Everything that is said about one cross-validation.
struct CvReport {
  const Dataset& data;
  CvOptions options;
  CvResult result;
  Verdict verdict;
  std::vector<std::string> data_arguments;  ///< The words that name DATA on a command line.

  [[nodiscard]] const CvRow& best() const { return result.rows[result.best]; }
};

/// The whole output, in any format but JSON.
std::string cv_text(const CvReport& report, Format format);

std::string cv_json(const CvReport& report);

/// The error table, without a caption.
Table cv_error_table(const CvReport& report);

}  // namespace svmtool
