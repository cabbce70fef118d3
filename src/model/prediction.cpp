#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "base/indices.hpp"
#include "base/progress.hpp"
#include "data/readers/readers.hpp"
#include "features/conform.hpp"
#include "features/feature_space.hpp"
#include "features/load.hpp"
#include "image/format.hpp"
#include "image/intensity.hpp"
#include "model/model.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/model.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kRowsAtOnce = 1024;

/// Most inputs are images, and their names save opening them twice.
Form input_form(const std::string& path, const std::string& encoding) {
  std::error_code ignored;
  return has_image_extension(path) && !std::filesystem::is_directory(path, ignored) ? Form::Image
                                                                                    : detect_form(path, encoding);
}

}  // namespace

std::vector<Prediction> predict(const Model& model, const Features& data, Observer& observer) {
  const InSpace conformed(data, model.space(), observer);
  const Indices rows = all_indices(data.samples.size());
  std::vector<Prediction> predictions;
  Progress progress(observer, "classifying", rows.size());
  for (std::size_t first = 0; first < rows.size(); first += kRowsAtOnce) {
    const auto batch = std::span(rows).subspan(first, std::min(kRowsAtOnce, rows.size() - first));
    std::ranges::move(predict_rows(model, conformed.get().vectors, batch), std::back_inserter(predictions));
    progress.advance(batch.size());
  }
  return predictions;
}

std::vector<Prediction> predict(const Model& model, std::span<const Sample> samples, Observer& observer) {
  std::vector<Prediction> predictions;
  const auto keep = [&](std::span<const Answer> answers) {
    for (const Answer& answer : answers) predictions.push_back(answer.prediction);
  };
  PredictionStream stream(model, {}, keep, observer);
  stream.answer(samples);
  stream.finish();
  return predictions;
}

PredictionStream::PredictionStream(const Model& model, const Options& options, Receiver receiver, Observer& observer)
    : model_(model),
      options_(options),
      extractor_(model.contents().extractor.with(options)),
      receiver_(std::move(receiver)),
      observer_(observer) {
  if (options.shard) options.shard->validate();
  if (options.network && network_of(model.space()) == nullptr)
    throw UsageError("the model uses no network, so `network` does not apply");
}

void PredictionStream::answer(std::span<const std::string> paths) {
  for (const std::string& path : paths) add(path);
  answer_waiting();
}

void PredictionStream::answer(std::span<const Sample> samples) {
  add_images(samples);
  answer_waiting();
}

void PredictionStream::finish() {
  const std::optional<ExtractorSettings>& settings = model_.space().extractor;
  if (settings) warn_of_unsuited_range(seen_, settings->decode.ranges, observer_);
}

void PredictionStream::add(const std::string& path) {
  const ReadOptions reading{.need_labels = false, .memory = {options_.memory}, .encoding = options_.encoding};
  std::optional<Features> vectors;
  try {
    const Form form = input_form(path, options_.encoding);
    if (form == Form::Image || form == Form::Other) {
      add_images(std::array{Sample{path}});
    } else if (form == Form::Folder) {
      const Dataset images = list_images(path, observer_);
      if (images.samples.empty()) throw Error("the folder has no images");
      add_images(images.samples);
    } else if (form == Form::Manifest) {
      add_images(read_manifest(path, reading, observer_).samples);
    } else if (model_.finds_defects()) {
      throw Error("a good-parts model takes pictures, and this file holds features");
    } else {
      conform(vectors.emplace(read_vectors(path, form, reading, observer_)), model_.space(), observer_);
    }
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    return add_failure(
        path, Error(error.what() + (error.advice().empty() ? "" : "; " + error.advice()), "", error.diagnosis()));
  }
  if (vectors) add_vectors(*vectors);
}

bool PredictionStream::in_shard() {
  return !options_.shard || position_++ % options_.shard->count + 1 == options_.shard->index;
}

void PredictionStream::add_images(std::span<const Sample> samples) {
  std::ranges::copy_if(samples, std::back_inserter(waiting_), [&](const Sample&) { return in_shard(); });
}

void PredictionStream::add_failure(const std::string& path, const Error& error) {
  answer_waiting();
  if (in_shard()) receiver_(std::array{Answer{{path}, {.failure = error}}});
}

void PredictionStream::add_vectors(const Features& data) {
  answer_waiting();
  Indices rows = all_indices(data.samples.size());
  std::erase_if(rows, [&](std::size_t) { return !in_shard(); });
  Progress progress(observer_, "classifying", rows.size());
  for (std::size_t first = 0; first < rows.size(); first += kRowsAtOnce) {
    const auto batch = std::span(rows).subspan(first, std::min(kRowsAtOnce, rows.size() - first));
    std::vector<Answer> answers;
    for (Prediction& prediction : predict_rows(model_, data.vectors, batch)) {
      answers.push_back({data.samples[batch[answers.size()]], std::move(prediction)});
    }
    receiver_(answers);
    progress.advance(batch.size());
  }
  for (const Skipped& skipped : data.skipped) add_failure(skipped.path, Error(skipped.reason));
}

void PredictionStream::answer_waiting() {
  const std::vector<Sample> samples = std::exchange(waiting_, {});
  if (samples.empty()) return;
  model_.finds_defects() ? inspect(samples) : classify(samples);
}

void PredictionStream::inspect(std::span<const Sample> samples) {
  const auto answer_batch = [&](std::size_t first, std::span<const Reading> readings,
                                std::span<Prediction> predictions) {
    std::vector<Answer> answers;
    for (std::size_t i = 0; i < readings.size(); ++i) {
      seen_ = widest(seen_, readings[i].seen);
      answers.push_back({samples[first + i], std::move(predictions[i])});
    }
    receiver_(answers);
  };
  good_parts_of(model_).inspect(samples, options_, options_.memory, answer_batch, observer_);
}

void PredictionStream::classify(std::span<const Sample> samples) {
  const auto answer_batch = [&](Batch& batch) {
    std::vector<Answer> answers;
    Indices readable;
    for (Reading& reading : batch.readings) {
      if (!reading.failure) readable.push_back(answers.size());
      seen_ = widest(seen_, reading.seen);
      answers.push_back({samples[batch.first + answers.size()], {.failure = std::move(reading.failure)}});
    }
    std::vector<Prediction> predictions = predict_rows(model_, batch.vectors, readable);
    for (std::size_t i = 0; i < readable.size(); ++i) answers[readable[i]].prediction = std::move(predictions[i]);
    receiver_(answers);
  };
  extractor_.extract(samples, answer_batch, observer_);
}

}  // namespace svmtool
