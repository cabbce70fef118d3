#include "svmtool/model/input_prediction.hpp"

#include <filesystem>
#include <utility>

#include "svmtool/base/error.hpp"
#include "svmtool/base/parallel.hpp"
#include "svmtool/dataset/conform.hpp"
#include "svmtool/dataset/extraction.hpp"
#include "svmtool/dataset/folder.hpp"
#include "svmtool/dataset/load.hpp"
#include "svmtool/dataset/manifest.hpp"
#include "svmtool/image/format.hpp"

namespace svmtool {
namespace {

std::size_t batch_size() { return std::max<std::size_t>(512, 32 * thread_count()); }

/// Most inputs are images, and their names save opening them twice.
Form input_form(const std::string& path) {
  std::error_code ignored;
  return has_image_extension(path) && !std::filesystem::is_directory(path, ignored) ? Form::Image : detect_form(path);
}

/// Fills `features`, or else the answer's `failure`. Returns the extremes of a deep image.
IntensityRanges describe(Answer& answer, const FeatureSpace& space, const DecodeOptions& decode,
                         std::span<float> features) {
  try {
    const Image image = read_image(answer.path, decode);
    describe_image(image, space, features);
    return image.seen;
  } catch (const Error& error) {
    answer.prediction.failure = error.what();
    return {};
  }
}

}  // namespace

InputPrediction::InputPrediction(const Predictor& predictor, const Options& options, Receiver receiver,
                                 Observer& observer)
    : predictor_(predictor), options_(options), receiver_(std::move(receiver)), observer_(observer) {}

void InputPrediction::answer(std::span<const std::string> paths) {
  for (const std::string& path : paths) add(path);
  answer_images();
}

void InputPrediction::finish() {
  const std::optional<Extractor>& extractor = predictor_.model().space.extractor;
  if (extractor) warn_of_unsuited_range(seen_, extractor->decode.ranges, observer_);
}

void InputPrediction::add(const std::string& path) {
  std::optional<Dataset> vectors;
  try {
    const Form form = input_form(path);
    if (form == Form::Image || form == Form::Other) {
      add_image(path);
    } else if (form == Form::Folder) {
      const std::vector<std::string> images = find_images(path, observer_);
      if (images.empty()) throw Error("the folder has no images");
      for (const std::string& image : images) add_image(image);
    } else if (form == Form::Manifest) {
      for (const Sample& sample : read_manifest(path, /*need_labels=*/false, observer_).samples) add_image(sample.path);
    } else {
      Dataset data = read_vectors(path, form, {.need_labels = false, .memory = {options_.memory}}, observer_);
      conform(data, predictor_.model().space, observer_);
      vectors = std::move(data);
    }
  } catch (const Error& error) {
    add_image(path, error.what() + (error.advice().empty() ? "" : "; " + error.advice()));
  }
  if (vectors) add_vectors(std::move(*vectors));
}

bool InputPrediction::in_shard() {
  return !options_.shard || position_++ % options_.shard->count + 1 == options_.shard->index;
}

void InputPrediction::add_image(std::string path, std::string failure) {
  if (in_shard()) waiting_.push_back({.path = std::move(path), .prediction = {.failure = std::move(failure)}});
}

void InputPrediction::add_vectors(Dataset data) {
  answer_images();
  Indices rows = all_indices(data.samples.size());
  std::erase_if(rows, [&](std::size_t) { return !in_shard(); });
  for (std::size_t first = 0; first < rows.size(); first += batch_size()) {
    const auto batch = std::span(rows).subspan(first, std::min(batch_size(), rows.size() - first));
    std::vector<Answer> answers;
    for (Prediction& prediction : predictor_.predict(data.features, batch, whole_space(data.space))) {
      const Sample& sample = data.samples[batch[answers.size()]];
      answers.push_back({sample.path, sample.row, std::move(prediction)});
    }
    receiver_(answers);
  }
  for (Skipped& skipped : data.skipped) add_image(std::move(skipped.path), std::move(skipped.reason));
}

void InputPrediction::answer_images() {
  const FeatureSpace& space = predictor_.model().space;
  DecodeOptions decode = space.extractor.value_or(Extractor()).decode;
  decode.max_pixels = options_.max_pixels.value_or(decode.max_pixels);
  std::vector<Answer> images = std::exchange(waiting_, {});
  Progress progress(observer_, "classifying", images.size());

  for (std::size_t first = 0; first < images.size(); first += batch_size()) {
    const auto batch = std::span(images).subspan(first, std::min(batch_size(), images.size() - first));
    Matrix<float> features(batch.size(), space.extractor ? space.dimensions() : 0);
    std::vector<IntensityRanges> seen(batch.size());
    parallel_for(batch.size(), [&](std::size_t i) {
      if (batch[i].prediction.failure.empty()) seen[i] = describe(batch[i], space, decode, features.row(i));
      progress.advance();
    });
    Indices readable;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (batch[i].prediction.failure.empty()) readable.push_back(i);
      seen_ = widest(seen_, seen[i]);
    }
    std::vector<Prediction> predictions = predictor_.predict(features, readable, whole_space(space));
    for (std::size_t i = 0; i < readable.size(); ++i) batch[readable[i]].prediction = std::move(predictions[i]);
    receiver_(batch);
    for (Answer& answer : batch) answer = {};
  }
}

}  // namespace svmtool
