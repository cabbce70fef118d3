#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"
#include "svmtool/model/predictor.hpp"

namespace svmtool {

/// The prediction for an image, or for a row of a feature file.
struct Answer {
  std::string path;     ///< Empty for a row that names no file.
  std::size_t row = 0;  ///< From 1, for a row of a feature file.
  Prediction prediction;

  [[nodiscard]] std::string name() const { return row == 0 ? path : Sample{.path = path, .row = row}.name(); }
};

/// Classifies whatever paths name: images, folders, manifests and feature files. Images are read in batches on all
/// cores, so memory does not grow with their number. Answers come in the order of the inputs, failures included.
class InputPrediction {
 public:
  struct Options {
    std::optional<Shard> shard;  ///< Answer only every count-th input, starting with the index-th.
    std::optional<std::uint64_t> max_pixels;
    std::size_t memory = SIZE_MAX;
  };
  using Receiver = std::function<void(std::span<const Answer>)>;

  InputPrediction(const Predictor& predictor, const Options& options, Receiver receiver, Observer& observer);

  /// Takes these inputs, and answers them all before it returns.
  void answer(std::span<const std::string> paths);

  /// Warns of anything that the inputs so far showed as a whole.
  void finish();

 private:
  void add(const std::string& path);
  void add_vectors(Dataset data);
  void add_image(std::string path, std::string failure = {});
  bool in_shard();
  void answer_images();

  const Predictor& predictor_;
  Options options_;
  Receiver receiver_;
  Observer& observer_;
  std::vector<Answer> waiting_;  ///< Images that are listed and not yet read.
  std::size_t position_ = 0;
  IntensityRanges seen_;
};

}  // namespace svmtool
