#include "svmtool/svmtool.hpp"

#include <fmt/format.h>

#include "svmtool/base/parallel.hpp"
#include "svmtool/dataset/extraction.hpp"
#include "svmtool/io/input_file.hpp"
#include "svmtool/model/model_file.hpp"
#include "svmtool/model/predictor.hpp"
#include "svmtool/training/memory_plan.hpp"
#include "svmtool/training/train.hpp"

namespace svmtool {
namespace {

class WarningRelay : public Observer {
 public:
  explicit WarningRelay(const ClassifierOptions& options) : options_(options) {}

  void warning(std::string_view message) override {
    if (options_.on_warning) options_.on_warning(std::string(message));
  }

 private:
  const ClassifierOptions& options_;
};

/// Errors name the file, or call pixels by `name_of_pixels`.
Image read_source(const ImageSource& source, const DecodeOptions& options, const std::string& name_of_pixels) {
  if (const auto* path = std::get_if<std::filesystem::path>(&source)) {
    return naming_file(*path, [&] { return read_image(*path, options); });
  }
  return naming_file(name_of_pixels, [&] { return image_from_pixels(std::get<cv::Mat>(source), options); });
}

TrainingOptions to_training_options(const ClassifierOptions& options) {
  TrainingOptions training{.balanced = options.balanced, .seed = options.seed};
  training.memory = options.memory.value_or(training.memory);
  training.grid.choose(options.kernels);
  if (!options.costs.empty()) training.grid.costs = options.costs;
  training.grid.validate();
  return training;
}

std::vector<Sample> to_samples(const std::vector<LabelledImage>& images) {
  if (images.empty()) throw Error("there are no images to train on");
  std::vector<Sample> samples;
  ClassLimit limit;
  for (const LabelledImage& image : images) {
    if (image.label.empty()) throw Error(fmt::format("images[{}] has no label", samples.size()));
    limit.add(image.label);
    samples.push_back({.label = image.label, .group = image.group, .row = samples.size() + 1});
  }
  return samples;
}

Dataset to_dataset(const std::vector<LabelledImage>& images, const FeatureSpace& space) {
  Dataset data{space, to_samples(images), {images.size(), space.dimensions()}};
  DecodeOptions& decode = data.space.extractor->decode;
  std::vector<IntensityRanges> seen(images.size());
  const auto describe = [&](std::size_t row) {
    const Image image = read_source(images[row].image, decode, fmt::format("images[{}]", row));
    seen[row] = image.seen;
    data.samples[row].content = pixel_hash(image);
    describe_image(image, data.space, data.features.row(row));
  };
  parallel_for(images.size(), describe);

  // Images deeper than 8 bits share one intensity range, which is known only now, so they are described again.
  for (const IntensityRanges& extremes : seen) decode.ranges = widest(decode.ranges, extremes);
  decode.ranges = rounded_up(decode.ranges);
  parallel_for(images.size(), [&](std::size_t row) {
    if (seen[row] != IntensityRanges()) describe(row);
  });
  return data;
}

}  // namespace

struct Classifier::Implementation {
  explicit Implementation(Model model) : predictor(std::move(model)) {}

  Predictor predictor;
};

Classifier::Classifier(std::shared_ptr<const Implementation> implementation)
    : implementation_(std::move(implementation)) {}

Classifier Classifier::load(const std::filesystem::path& path) {
  return Classifier(std::make_shared<const Implementation>(load_model(path)));
}

Classifier Classifier::train(const std::vector<LabelledImage>& images, const ClassifierOptions& options) {
  const TrainingOptions training = to_training_options(options);
  const FeatureSpace space = image_space(parse_feature_set(options.features), {});
  training_budget(training.memory).require(images.size(), space.dimensions());
  WarningRelay observer(options);
  Trained trained = train_model(to_dataset(images, space), {}, training, observer);
  return Classifier(std::make_shared<const Implementation>(std::move(trained.model)));
}

void Classifier::save(const std::filesystem::path& path) const { save_model(implementation_->predictor.model(), path); }

const std::vector<std::string>& Classifier::classes() const { return implementation_->predictor.model().classes; }

Classification Classifier::classify(const ImageSource& image) const {
  const Predictor& predictor = implementation_->predictor;
  const FeatureSpace& space = predictor.model().space;
  Matrix<float> features(1, space.dimensions());
  describe_image(read_source(image, space.extractor.value_or(Extractor()).decode, "cv::Mat"), space, features.row(0));
  const Prediction prediction = predictor.predict(features).front();
  if (!prediction.failure.empty()) throw Error(prediction.failure);
  return {classes()[prediction.best], prediction.confidence(), prediction.novelty};
}

}  // namespace svmtool
