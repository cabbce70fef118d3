#pragma once

#include <optional>
#include <string>
#include <vector>

#include "document/wording.hpp"
#include "tasks/classes/metrics.hpp"

// The confusion matrix, and the images behind it.
namespace svmtool {

/// The most classes that a table or a heat map shows.
constexpr std::size_t kMaxClassesInMatrix = 25;

/// The confusion matrix as a table. With many classes, it lists the most frequent mistakes.
Table confusion_table(const Confusion& confusion, std::span<const std::string> classes, const std::string& title);
/// The confusion matrix as a heat map. `with_links` leads from each cell to the gallery of its images.
Plot confusion_plot(const Confusion& confusion, std::span<const std::string> classes, bool with_links);

/// Adds the matrix: as a table in text, and on a page as a heat map whose cells lead to their images. `subject` is as
/// in `Task::describe`.
void describe_confusion(const Features& data, const Trial& trial, const std::string& subject, Document& document);

/// "97.0 % confident", or nothing.
inline std::string confidence_text(const std::optional<double>& confidence) {
  return confidence ? percent(*confidence) + " % confident" : "";
}

OrderedJson confusion_json(const Confusion& confusion);

}  // namespace svmtool
