#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "svmtool/audit.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/error.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/inspect.hpp"
#include "svmtool/mapping.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/training.hpp"

// Results as text, for people and for programs. Each function takes the data that its result is about, escapes every
// name for its format, and throws a UsageError on a format that the result does not have.
namespace svmtool {

/// Table is text for a terminal. Html is one page of under 10 MB that needs no other file, no network and no scripts;
/// the images that it shows are read again. docs/commands.md gives the keys of Json.
enum class Format { Table, Json, Csv, Markdown, Latex, Html, Svg };

/// Any format but Svg. Without `CvOptions::calibrated`, a page ranks no mistakes and has no reliability curve.
/// `data_words` name the data in the command that it offers for training the best row.
SVMTOOL_API std::string report(const Features& data, const CvResult& result, Format format,
                               const std::vector<std::string>& data_words = {"DATA"});

/// Any format but Svg.
SVMTOOL_API std::string report(const Features& data, const Evaluation& evaluation, Format format);

/// Any format but Svg.
SVMTOOL_API std::string report(const Inspection& inspection, Format format);

/// Table, Json or Html.
SVMTOOL_API std::string report(const Features& data, const Audit& audit, Format format);

/// Table or Json.
SVMTOOL_API std::string report(const Model& model, Format format);

/// What `train` did with `data`, for a terminal.
SVMTOOL_API std::string report(const Features& data, const Trained& trained);
SVMTOOL_API std::string report(const TrainedOnGoodParts& trained);

/// "1000 images in 10 classes, 64 features each"
SVMTOOL_API std::string report(const Features& data);

/// The area of each class. Any format but Html and Svg.
SVMTOOL_API std::string report(std::span<const MapSummary> maps, Format format);

/// What was done with a fixed kernel.
struct GramResult {
  const FixedKernel& fixed;
  std::optional<KernelCheck> check{};
  std::vector<std::string> written{};  ///< The names of the files.
};

/// Table or Json.
SVMTOOL_API std::string report(const Features& rows, const GramResult& result, Format format);

/// Table or Svg.
SVMTOOL_API std::string report(const Features& points, const DecisionMaps& plane, Format format);

struct FigureFile {
  std::string name;  ///< "confusion.svg"
  std::string bytes;
};

/// Each plot of the page as an SVG file that stands alone, and its numbers as a CSV file.
SVMTOOL_API std::vector<FigureFile> figure_files(const Features& data, const CvResult& result);

/// Turns answers into lines, one at a time, so that they can be streamed.
class SVMTOOL_API PredictionWriter {
 public:
  struct Options {
    Format format = Format::Table;  ///< Table, Csv, or Json for one object a line.
    std::size_t top = 0;            ///< How many of the likeliest classes to list.
    bool scores = false;
    Abstention abstention{};
    bool probabilities = false;  ///< A column for each class.
  };

  PredictionWriter(std::span<const std::string> classes, const Options& options);
  /// Takes every kind of model. The lines of a good-parts model have a score and regions, those of a regression a value
  /// and its interval, and those of a multi-label model its labels and all their probabilities.
  PredictionWriter(const Model& model, const Options& options);

  [[nodiscard]] std::string header() const;
  [[nodiscard]] std::string line(const Answer& answer) const;

 private:
  [[nodiscard]] std::string table_line(const Answer& answer) const;
  [[nodiscard]] std::string csv_row(const Answer& answer) const;
  [[nodiscard]] std::string json_line(const Answer& answer) const;
  [[nodiscard]] std::vector<std::string> csv_columns() const;
  [[nodiscard]] std::string table_columns(std::string_view label, std::string_view confidence,
                                          std::string_view novelty) const;
  [[nodiscard]] std::string table_probabilities(const Prediction* prediction) const;
  [[nodiscard]] Indices top_classes(const Prediction& prediction) const;
  [[nodiscard]] std::string_view reason(const Prediction& prediction) const;

  std::vector<std::string> classes_;
  Options options_;
  std::size_t label_width_;
  bool findings_ = false;
  Task task_ = Task::Classes;
};

/// Gathers answers for a page with galleries for each label, by confidence, and for the unsure and unfamiliar ones. It
/// keeps only those that it may show: the highest scores of a good-parts model, and a classifier's least confident.
class SVMTOOL_API PredictionPage {
 public:
  /// `inputs` are named on the page.
  explicit PredictionPage(Model model, const Abstention& abstention = {}, std::vector<std::string> inputs = {});

  void add(const Answer& answer);
  [[nodiscard]] std::string html() const;

 private:
  struct Pile {
    std::size_t count = 0;
    std::vector<Answer> shown;
  };

  Model model_;
  Abstention abstention_;
  std::vector<std::string> inputs_;
  std::map<std::pair<int, std::string>, Pile> piles_;  ///< By kind, and then by label.
  std::size_t failed_ = 0;
  std::vector<Skipped> failures_;  ///< The first few.
};

/// Breaks `text` at spaces into lines of at most `width` characters, and puts `indent` spaces before all but the first.
SVMTOOL_API std::string wrap(std::string_view text, std::size_t width, std::size_t indent = 0);

}  // namespace svmtool
