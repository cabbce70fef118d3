#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <opencv2/core/types.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/image.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/model.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/output.hpp"

// What a model makes of new samples. The answer for one never depends on the others that come with it.
namespace svmtool {

/// A box around a defect, in the pixels of the upright, full-sized image.
struct DefectRegion {
  cv::Rect box;
  double score = 0;  ///< The score of the region's worst patch.
};

/// What a good-parts model sees in an image. Scores are in units of the threshold that training chose.
struct Finding {
  double score = 0;                   ///< The mean over the worst few patches.
  std::vector<DefectRegion> regions;  ///< The worst first. A good image has none, and a defective one at least one.
  Matrix<float> patches;              ///< The score of each cell of a grid that covers the image.
  cv::Size size;                      ///< The size of the image.
};

/// Where in an image the evidence for a model's answer lies. docs/evidence.md says how far to trust it.
struct Evidence {
  /// What each cell of a grid over the image adds to the decision. Only their differences mean something. For a number,
  /// the larger ones raise it.
  Matrix<float> patches;
  cv::Size size;   ///< The size of the upright, unreduced image.
  cv::Point peak;  ///< The middle of the strongest cell, in those pixels.
  /// How much of the decision the cells explain, from 0 to 1. The rest is from features that have no place.
  double share = 0;
};

/// An object that a counting model has found.
struct FoundObject {
  cv::Point pixel;  ///< In the upright, full-sized image.
  ClassId label = 0;
  double score = 0;  ///< In units of the threshold that training chose, so at least 1.
};

/// What a model of pixels sees in a whole image.
struct Tally {
  cv::Size size;
  std::vector<std::uint64_t> totals;   ///< For each class: its pixels, or its objects.
  std::vector<FoundObject> objects{};  ///< From a counting model, by row and column.
};

struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool holds(double value) const { return low <= value && value <= high; }
};

/// The share of new samples whose true value lies in the interval of their `Estimate`.
constexpr double kEstimateCoverage = 0.9;

/// A regression's answer, in the units of its targets.
struct Estimate {
  double value = 0;
  Interval interval{};
};

struct Prediction {
  /// The alternative follows the task's TargetKind. Classes and labels are positions in `Model::classes`. The labels
  /// are those whose probability reaches their threshold: they ascend, and there may be none.
  std::variant<ClassId, Estimate, std::vector<ClassId>> answer{};
  std::vector<double> scores{};         ///< The decision value of each class or label, if the model has a kernel.
  std::vector<double> probabilities{};  ///< The probability of each class or label, if the model is calibrated.
  /// How far the sample lies from the training samples of its class. Ordinary ones score about 1.
  std::optional<double> novelty{};
  std::optional<Error> failure{};      ///< Why there is no answer. The cause leaves out the sample's name.
  std::optional<Finding> finding{};    ///< Where a good-parts model sees defects.
  std::optional<Tally> tally{};        ///< From a model of pixels, whose answer is the class with the largest total.
  std::optional<Evidence> evidence{};  ///< For an image, if `PredictionStream::Options` asked for it.
  /// The budget and what was held of it when a finding or a tally was made. Drawing it keeps within the rest.
  FeatureBudget memory{};

  /// The answer of a model that names one class. Throws std::bad_variant_access for any other model.
  [[nodiscard]] ClassId best() const { return std::get<ClassId>(answer); }
  /// The probability of the class that `best` gives, if the model has probabilities.
  [[nodiscard]] std::optional<double> confidence() const {
    if (probabilities.empty() || !std::holds_alternative<ClassId>(answer)) return std::nullopt;
    return probabilities[best()];
  }
};

/// When to give no label.
struct Abstention {
  std::optional<double> min_confidence;
  std::optional<double> max_novelty;

  [[nodiscard]] bool active() const { return min_confidence || max_novelty; }

  /// "unfamiliar", "uncertain", or empty if the label stands.
  [[nodiscard]] std::string_view reason(std::optional<double> confidence, std::optional<double> novelty) const {
    if (max_novelty && novelty && *novelty > *max_novelty) return "unfamiliar";
    if (min_confidence && confidence && *confidence < *min_confidence) return "uncertain";
    return {};
  }
};

/// A prediction for each row of `data`, whose columns are matched with the model's by name.
SVMTOOL_API std::vector<Prediction> predict(const Model& model, const Features& data,
                                            Observer& observer = Observer::none());

/// A prediction for each image, or region of one. They are read in batches, on all cores.
SVMTOOL_API std::vector<Prediction> predict(const Model& model, std::span<const Sample> samples,
                                            Observer& observer = Observer::none());

/// Whether the model can say where its Evidence lies. It can if its features include the network.
SVMTOOL_API bool gives_evidence(const Model& model);

/// A sample with more novelty than this lies far from all that the model was trained on.
constexpr double kFarNovelty = 3;

/// Whether the name ends as those of videos do. A `PredictionStream` answers each frame of such a file.
SVMTOOL_API bool names_a_video(const std::string& path);

struct Answer {
  Sample sample;
  Prediction prediction;
  std::string map{};  ///< The file of its marked image, once a `HeatMapFolder` has written that.
};

/// Answers inputs as they come, and hands the answers on in batches, so memory does not grow with their number. Every
/// input gets an answer, in its order, failures included. One thread uses it at a time.
class SVMTOOL_API PredictionStream {
 public:
  struct Options : ExtractorOptions {
    std::optional<Shard> shard;  ///< Answer only every count-th input, starting with the index-th.
    ReadOptions reading;         ///< How tables and folders are read. Their labels are never needed.
    /// Whether the answers for images get their Evidence, if the model `gives_evidence`. It bypasses the cache.
    bool evidence = false;
    std::size_t every = 1;  ///< Of a video, only the frames whose number is a multiple of this are answered.
  };
  using Receiver = std::function<void(std::span<const Answer>)>;

  PredictionStream(const Model& model, const Options& options, Receiver receiver,
                   Observer& observer = Observer::none());

  /// Each of these answers all that it is given before it returns. A path may name an image, a video, a folder, a
  /// label sheet or a feature file.
  void answer(std::span<const std::string> paths);
  void answer(std::span<const Sample> samples);

  /// Warns of anything that the inputs so far showed as a whole.
  void finish();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

struct AnswerFormat;

/// Turns answers into lines, one at a time, so that they can be streamed.
class SVMTOOL_API PredictionWriter {
 public:
  struct Options {
    Format format = Format::Table;  ///< Table, Csv, or Json for one object a line.
    std::size_t top = 0;            ///< How many of the likeliest classes to list.
    bool scores = false;
    Abstention abstention{};
    bool probabilities = false;  ///< A column for each class.
    bool evidence = false;       ///< Columns for the map, its peak and its share.
    bool frames = false;         ///< In CSV, columns for the frame and the time of a video.
  };

  /// Makes a writer for the answers of a classifier.
  PredictionWriter(std::span<const std::string> classes, const Options& options);
  /// Takes every kind of model. The lines of a good-parts model have a score and regions, those of a regression a value
  /// and its interval, and those of a multi-label model its labels and all their probabilities.
  PredictionWriter(const Model& model, const Options& options);

  [[nodiscard]] std::string header() const;
  [[nodiscard]] std::string line(const Answer& answer) const;

 private:
  Format format_;
  bool has_evidence_ = false;
  bool has_frames_ = false;
  std::shared_ptr<const AnswerFormat> columns_;
};

}  // namespace svmtool
