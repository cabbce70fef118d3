#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/html/mustache.hpp"
#include "report/text/table.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/model.hpp"

// What several pages have in common.
namespace svmtool {

/// The most files that a page lists as skipped.
constexpr std::size_t kMostSkippedListed = 200;

/// For templates/table.html. The row `highlighted` stands out.
View table_view(const Table& table, std::optional<std::size_t> highlighted = std::nullopt);

/// For templates/roc.html. Null without a curve.
View roc_view(const std::optional<Detection>& detection, std::span<const std::string> classes);

/// A table of the first few. Null if there are none.
View skipped_view(std::span<const Skipped> skipped);

/// What a page is about. Lines that are empty are left out.
struct Heading {
  std::string title;
  std::string data;
  std::string model;
};

/// "photos.model: deep features, log kernel, from 1000 training samples"
std::string model_line(const Model& model);

/// A whole page: the template `body` filled with `view`, and then the files that were `skipped` or could not be shown.
std::string html_page(const Heading& heading, const std::string& body, const View& view,
                      std::span<const Skipped> skipped);

}  // namespace svmtool
