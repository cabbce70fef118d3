#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "platform/files.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/model.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/svmtool.hpp"
#include "svmtool/training.hpp"

// Classifier: a short way through the rest of the API.
namespace svmtool {
namespace {

class WarningRelay : public Observer {
 public:
  explicit WarningRelay(const ClassifierOptions& options) : options_(options) {}

  void warning(const Warning& warning) override {
    // Here, an image that cannot be read is an error.
    if (options_.on_warning && warning.diagnosis.kind != Diagnosis::SkippedImage) options_.on_warning(warning.message);
  }

 private:
  const ClassifierOptions& options_;
};

TrainingOptions to_training_options(const ClassifierOptions& options) {
  TrainingOptions training{.balanced = options.balanced, .seed = options.seed};
  training.memory = options.memory.value_or(training.memory);
  training.grid.choose(options.kernels);
  if (!options.costs.empty()) training.grid.costs = options.costs;
  training.grid.validate();
  return training;
}

Sample to_sample(const ImageSource& source, std::string name_of_pixels) {
  if (const auto* path = std::get_if<std::filesystem::path>(&source)) return {.path = *path};
  return {.path = std::move(name_of_pixels), .pixels = std::get<cv::Mat>(source)};
}

Dataset to_dataset(const std::vector<LabelledImage>& images) {
  if (images.empty()) throw Error("there are no images to train on");
  Dataset data;
  for (const LabelledImage& image : images) {
    const std::string name = fmt::format("images[{}]", data.samples.size());
    if (image.label.empty()) throw Error(name + " has no label");
    Sample& sample = data.samples.emplace_back(to_sample(image.image, name));
    sample.target = image.label;
    sample.group = image.group;
  }
  return data;
}

}  // namespace

Classifier::Classifier(const Model& model) : model_(std::make_shared<const Model>(model)) {}

Classifier Classifier::load(const std::filesystem::path& path) {
  const Model model = Model::load(path);
  if (model.task().targets != TargetKind::Class) {
    throw Error(fmt::format("{}: {} is no Classifier", printable(path.string()), model.task().model_noun),
                "use Model::load and predict");
  }
  return Classifier(model);
}

Classifier Classifier::train(const std::vector<LabelledImage>& images, const ClassifierOptions& options) {
  const TrainingOptions training = to_training_options(options);
  LoadOptions loading;
  loading.features.sets = {parse_feature_set(options.features)};
  loading.memory = training_budget(training);
  WarningRelay observer(options);
  const Features data = extract_features(to_dataset(images), loading, observer);
  if (!data.skipped.empty()) {
    const Skipped& image = data.skipped.front();
    throw Error(printable(image.path) + ": " + image.reason, image.advice);
  }
  return Classifier(svmtool::train(data, training, observer).model);
}

void Classifier::save(const std::filesystem::path& path) const { model_->save(path); }

const std::vector<std::string>& Classifier::classes() const { return model_->classes(); }

Classification Classifier::classify(const ImageSource& image) const {
  const Sample sample = to_sample(image, "cv::Mat");
  const Prediction prediction = predict(*model_, {&sample, 1}).front();
  if (prediction.failure) naming_file(sample.path, [&] { throw Error(*prediction.failure); });
  return {classes()[prediction.best()], prediction.confidence(),
          prediction.finding ? prediction.finding->score : prediction.novelty};
}

}  // namespace svmtool
