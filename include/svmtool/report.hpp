#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "svmtool/audit.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/inspect.hpp"
#include "svmtool/mapping.hpp"
#include "svmtool/output.hpp"

// Results as text, for people and for programs. Each function takes the data that its result is about, escapes every
// name for its format, and throws a UsageError on a format that the result does not have.
namespace svmtool {

/// The error table and the verdict, in any format but Svg. Without `CvOptions::calibrated`, a page ranks no mistakes
/// and has no reliability curve. `data_words` name the data in the command that it offers for training the best row.
SVMTOOL_API std::string report(const Features& data, const CvResult& result, Format format,
                               const std::vector<std::string>& data_words = {"DATA"});

/// A model's test, in any format but Svg.
SVMTOOL_API std::string report(const Features& data, const Evaluation& evaluation, Format format);

/// A good-parts model's test, in any format but Svg.
SVMTOOL_API std::string report(const Inspection& inspection, Format format);

/// The findings of an audit, as Table, Json or Html.
SVMTOOL_API std::string report(const Features& data, const Audit& audit, Format format);

/// What a model holds, as Table or Json.
SVMTOOL_API std::string report(const Model& model, Format format);

/// What would be read of the folder or file at `path`: its samples, each inference, and a few examples. No features are
/// measured. Table or Json. Nothing if `path` holds no kind of data, as a model does not.
SVMTOOL_API std::optional<std::string> report_data(const std::string& path, const ReadOptions& options, Format format,
                                                   Observer& observer = Observer::none());

/// What `train` did with `data`, for a terminal.
SVMTOOL_API std::string report(const Features& data, const Trained& trained);

/// One line about `data`, such as "1000 images in 10 classes, 64 features each".
SVMTOOL_API std::string report(const Features& data);

/// The area of each class. Any format but Html and Svg.
SVMTOOL_API std::string report(std::span<const MapSummary> maps, Format format);

/// The position and size of each object on `maps`, as CSV.
SVMTOOL_API std::string object_table(std::span<const MapSummary> maps);

/// What was done with a fixed kernel: its `check`, and the files that were `written`. Table or Json.
SVMTOOL_API std::string report(const Features& rows, const FixedKernel& fixed, const std::optional<Definiteness>& check,
                               const std::vector<std::string>& written, Format format);

/// Each kernel's decision boundary, as Table or Svg.
SVMTOOL_API std::string report(const Features& points, const DecisionMaps& plane, Format format);

/// Each plot of the page as an SVG file that stands alone, and its numbers as a CSV file. Their paths are bare names,
/// such as confusion.svg.
SVMTOOL_API std::vector<Output> figure_files(const Features& data, const CvResult& result);

/// Gathers answers for a page with galleries for each label, by confidence, and for the unsure and unfamiliar ones. It
/// keeps only those that it may show: the highest scores of a good-parts model, and a classifier's least confident.
class SVMTOOL_API PredictionPage {
 public:
  /// `inputs` are named on the page.
  explicit PredictionPage(const Model& model, const Abstention& abstention = {},
                          const std::vector<std::string>& inputs = {});

  void add(const Answer& answer);
  [[nodiscard]] std::string html() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace svmtool
