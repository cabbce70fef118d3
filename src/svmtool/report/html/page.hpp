#pragma once

#include <optional>
#include <span>
#include <string>

#include "svmtool/dataset/dataset.hpp"
#include "svmtool/evaluation/confusion.hpp"
#include "svmtool/evaluation/outcome.hpp"
#include "svmtool/report/html/view.hpp"
#include "svmtool/report/table.hpp"

// The parts that the reports share.
namespace svmtool {

/// For templates/table.html. The row `highlighted` stands out.
View table_view(const Table& table, std::optional<std::size_t> highlighted = std::nullopt);

/// For templates/confusion.html. Null if the matrix is empty.
View confusion_view(const Confusion& confusion, std::span<const std::string> classes);

/// For templates/reliability.html. Null if no outcome has both a confidence and a known class.
View reliability_view(std::span<const Outcome> outcomes);

/// A whole page: the template `body` filled with `view`, and then the files of `data` that were skipped.
std::string html_page(const std::string& title, const std::string& body, View view, const Dataset& data);

}  // namespace svmtool
