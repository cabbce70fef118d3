#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/html/mustache.hpp"
#include "report/text/table.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"

// What several pages have in common.
namespace svmtool {

/// The most files that a page lists as skipped.
constexpr std::size_t kMostSkippedListed = 200;

/// For templates/table.html. The row `highlighted` stands out.
View table_view(const Table& table, std::optional<std::size_t> highlighted = std::nullopt);

/// For templates/roc.html. Null without a curve.
View roc_view(const std::optional<Detection>& detection, std::span<const std::string> classes);

/// A whole page: the template `body` filled with `view`, and then the files that were `skipped`.
std::string html_page(const std::string& title, const std::string& body, const View& view,
                      std::span<const Skipped> skipped);

}  // namespace svmtool
