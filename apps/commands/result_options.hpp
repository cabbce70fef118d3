#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"

// The options that say how results are given.
namespace svmtool::cli {

/// The first of `formats` is the default.
Option format_option(std::vector<std::string> formats = {"table", "json", "csv", "markdown", "latex"});
Format read_format(const Arguments& arguments);

/// The name that `flag` gives an output. Throws if its ending promises another format than one of `endings`.
std::optional<std::string> output_name(const Arguments& arguments, const std::string& flag,
                                       const std::vector<std::string>& endings);
/// The page that --report names, or nothing. Throws now if it may not be written there.
std::vector<std::string> report_outputs(const Arguments& arguments);

/// A result's text in the given format.
using Report = std::function<std::string(Format)>;
/// Writes the page of --report, if one was asked for, and calls `write_more`. Then it prints the result in its
/// --format, even if a file could not be written.
void publish(const Report& text, const Arguments& arguments, Terminal& terminal,
             const std::function<void()>& write_more = {});

OptionGroup abstention_options();
Abstention read_abstention(const Arguments& arguments);

/// --top, --probabilities and --scores, which add to each answer.
std::vector<Option> answer_options();
/// Reads `answer_options` and `abstention_options`.
PredictionWriter::Options read_answer_options(const Arguments& arguments, Format format);
/// Throws if `options` ask for a figure that `model` cannot give.
void require_support_for(const PredictionWriter::Options& options, const Model& model);

/// Throws if `rule` needs a figure that `model` cannot give.
void require_support_for(const Abstention& rule, const Model& model);

}  // namespace svmtool::cli
