#pragma once

#include <string>

#include "svmtool/report/cv_report.hpp"

// The sentences about a cross-validation, the same in every format.
namespace svmtool {

/// "log", or "rich log" if the table has several feature sets.
std::string row_name(const CvReport& report, std::size_t row);

/// The parameters that the folds of `row` chose.
std::string chosen_parameters(const CvRow& row);

/// Whether the best row really beats the others, in plain words.
std::string verdict_text(const CvReport& report);

/// What was run on which data: enough to repeat it.
std::string run_text(const CvReport& report);

/// The shell command that trains the best row on all the data.
std::string train_command(const CvReport& report);

std::string data_hash_text(const Dataset& data);

}  // namespace svmtool
