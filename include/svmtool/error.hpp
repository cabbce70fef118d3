#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

/// Marks what the shared library exports.
#define SVMTOOL_API __attribute__((visibility("default")))

// The library prints nothing and never exits: it reports failure by throwing.
namespace svmtool {

/// What kind of trouble an Error or a Warning is about, for a caller that mends it or words advice of its own.
struct Diagnosis {
  enum Kind {
    Other,
    OverBudget,        ///< `value` is a memory budget that would do, and `bytes` the same as a number.
    TooManyPixels,     ///< An image is larger than `max_pixels`.
    WrongEncoding,     ///< A text file is not in the encoding that was assumed or named.
    SkippedImage,      ///< An image could not be read, and was left out.
    UnreadableImages,  ///< An image could not be read, and `strict` is set.
    NoLabels,          ///< A matrix came without a `labels_file`.
    NotImages,         ///< Settings for images were given for a table.
    OtherSettings,     ///< Stored features would have to be extracted with `setting` at `value`.
    UnsharedRange,     ///< A shard has deep images, and no intensity range.
    MissingRange,      ///< A model meets deep images, and has no range for them.
    MixedShards,       ///< The shards come from different divisions of the data.
    MissingShard,      ///< `value` is the first shard that is missing, as "3/8".
    NoWeights,         ///< A network cannot be had. `value` is its name.
    OtherWeights,      ///< The weights that were found are not the ones that a model names.
    BlankImages,       ///< All images have the same features.
    TooManyFolds,      ///< `value` is a number of folds that would do.
    UnusedParameter,   ///< No chosen kernel has a parameter. `value` lists the kernels that do.
    NothingSearched,   ///< Several values were given where only one is used.
    GridEdge,          ///< The best value of `setting` is at an end of its grid.
    NotConverged,      ///< A solver gave up.
    SomeSeen,          ///< A model is being scored on some of its training samples, as was asked.
    AllSeen,           ///< Every sample is one that the model was trained on.
    NoData,            ///< Nothing was measured at a sample's pixels.
    NotExportable,     ///< ONNX cannot compute a model's features. `value` names the nearest ones that it can.
  };

  Kind kind = Other;
  std::string value{};
  std::string setting{};
  std::size_t bytes = 0;
};

/// Bad data or failed I/O. `what()` names the file and the cause; `advice()` says what to do, and may be empty.
/// Messages name a setting as the options do, in backticks: `max_side`.
class SVMTOOL_API Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause, std::string advice = {}, Diagnosis diagnosis = {})
      : std::runtime_error(cause), advice_(std::move(advice)), diagnosis_(std::move(diagnosis)) {}

  [[nodiscard]] const std::string& advice() const noexcept { return advice_; }
  [[nodiscard]] const Diagnosis& diagnosis() const noexcept { return diagnosis_; }

 private:
  std::string advice_;
  Diagnosis diagnosis_;
};

/// Options that are wrong whatever the data.
class SVMTOOL_API UsageError : public Error {
 public:
  using Error::Error;
};

/// The release of the library, such as "1.0.0".
SVMTOOL_API std::string_view release();

}  // namespace svmtool
