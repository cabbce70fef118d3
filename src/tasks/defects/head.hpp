#pragma once

#include <atomic>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "learning/head.hpp"
#include "tasks/defects/patch_memory.hpp"

// After PatchCore (Roth et al., 2022) and AnomalyDINO (Damm et al., 2025). A patch is as unusual as it is far from the
// nearest that is remembered of good images, and an image is as unusual as its worst few patches.
namespace svmtool {

constexpr ClassId kDefect = 0;
constexpr ClassId kGood = 1;

/// What was learned from good parts alone.
class GoodPartsHead : public Head {
 public:
  explicit GoodPartsHead(PatchExtractor patches);

  PatchExtractor extractor;
  std::shared_ptr<const PatchMemory> memory;
  double unit = 1;  ///< The distance that scores 1.
  /// What the folders and labels of its training images were called. Older files have none.
  std::set<std::string> good_names;

  /// The bytes that it holds, beside the extractor's workspace.
  [[nodiscard]] std::size_t size() const { return 2 * memory->tokens().values().size(); }
  [[nodiscard]] double threshold() const { return alarm.value_or(Alarm()).threshold; }

  /// Uses the head's own extractor, on as many cores as the memory allows.
  void predict_images(std::span<const Sample> samples, const VectorExtractor& unused, const PassOptions& options,
                      const Receiver& receive, Observer& observer) const override;
  [[nodiscard]] cv::Size drawn_size(const Prediction& prediction) const override {
    return prediction.finding ? prediction.finding->size : cv::Size();
  }
  [[nodiscard]] cv::Mat draw(const Sample& sample, const Prediction& prediction, int max_side) const override;
  [[nodiscard]] HeadPointer with_threshold(double limit, const std::optional<std::string>& positive) const override;
  [[nodiscard]] HeadPointer with_settings(const ExtractorSettings& settings) const override;
  [[nodiscard]] std::unique_ptr<AnswerFormat> answer_format(const PredictionWriter::Options& options) const override;
  void write(nlohmann::json& header, ContainerWriter& file) const override;
  void write_graph(Graph& graph, const FeatureSpace& space, const NetworkLoader& network) const override;
  [[nodiscard]] std::size_t counted_classes() const override { return 1; }
  [[nodiscard]] std::size_t training_samples(const TrainingRecord& record) const override {
    return record.class_sizes.front();
  }
  [[nodiscard]] std::string short_name(const FeatureSpace& /*space*/) const override { return "good parts"; }
  [[nodiscard]] std::string trained_on(const Model::Contents& model) const override;
  void add_figures(const Model::Contents& model, Figures& figures) const override;
  void add_json(const Model::Contents& model, OrderedJson& object) const override;
};

HeadPointer read_good_parts_head(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space);

/// Throws a UsageError if the model is of another task.
const GoodPartsHead& good_parts_of(const Model& model);

/// How many patches make an image's score: 1 % of a square image. A longer one gets no more, since its defects are
/// no larger.
std::size_t worst_patches(const NetworkSettings& network);

/// An image's distance: the mean of the `distances` of its `worst_patches`.
double image_distance(std::vector<float> distances, const NetworkSettings& network);

/// The scores of a finding's patches, spread smoothly over `size` pixels.
cv::Mat score_map(const Finding& finding, cv::Size size);

/// A box around each connected area of `finding` that scores above `threshold`, the worst first.
std::vector<DefectRegion> find_regions(const Finding& finding, double threshold);

}  // namespace svmtool
