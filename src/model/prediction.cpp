#include <iterator>

#include "base/indices.hpp"
#include "features/conform.hpp"
#include "features/load.hpp"
#include "image/format.hpp"
#include "learning/kernel_head.hpp"
#include "video/video.hpp"

namespace svmtool {
namespace {

/// Most inputs are images, and their names save opening them twice.
Form input_form(const std::string& path, const ReadOptions& options) {
  std::error_code ignored;
  return has_image_extension(path) && !std::filesystem::is_directory(path, ignored) ? Form::Image
                                                                                    : detect_form(path, options);
}

PassOptions pass_options(const Model& model, const PredictionStream::Options& options) {
  PassOptions pass(options);
  pass.tokens = options.evidence && gives_evidence(model);
  return pass;
}

/// For a step of a longer stage, which has a progress of its own.
class WithoutProgress : public Observer {
 public:
  explicit WithoutProgress(Observer& outer) : outer_(outer) {}
  void note(std::string_view message) override { outer_.note(message); }
  void warning(const Warning& warning) override { outer_.warning(warning); }
  [[nodiscard]] bool cancelled() override { return outer_.cancelled(); }

 private:
  Observer& outer_;
};

/// Carries a failure that is not an input's own, such as a full disk, past the handler of those that are.
struct PassedOn : std::exception, std::nested_exception {};

}  // namespace

bool names_a_video(const std::string& path) {
  std::error_code ignored;
  return has_video_extension(path) && !std::filesystem::is_directory(path, ignored);
}

bool gives_evidence(const Model& model) {
  const auto* head = head_if<KernelHead>(model);
  return head != nullptr && head->gives_evidence(model.space());
}

std::vector<Prediction> predict(const Model& model, const Features& data, Observer& observer) {
  const InSpace conformed(data, model.space(), observer);
  std::vector<Prediction> predictions(data.samples.size());
  Progress progress(observer, "classifying", predictions.size());
  kernel_head(model).predict(
      conformed.get().vectors, all_indices(predictions.size()), whole_space(model.space()),
      [&](std::size_t row, Prediction& prediction) { predictions[row] = std::move(prediction); }, &progress);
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

struct PredictionStream::State {
  Model model;
  Options options;
  VectorExtractor extractor;
  Receiver receiver;
  Observer& observer;
  ImageSurvey survey{};
  std::vector<Sample> waiting{};  ///< Images that are listed and not yet read.
  std::size_t position = 0;

  bool in_shard() { return !options.shard || position++ % options.shard->count + 1 == options.shard->index; }

  void add(const std::string& path) {
    ReadOptions reading = options.reading;
    reading.need_labels = false;
    reading.usual_part = Part::All;
    reading.memory = options.memory;
    reading.memory.work = [](const DataSize& size) { return 2 * size.bytes; };  // As read, and matched to the model.
    std::optional<Features> vectors;
    try {
      if (names_a_video(path)) return answer_video(path);
      const Form form = input_form(path, reading);
      if (form == Form::Image || form == Form::Other) return add_images(std::array{Sample{path}});
      auto contents = read_input(path, form, reading, model.space(), observer);
      if (const auto* images = std::get_if<Dataset>(&contents)) {
        if (images->samples.empty()) throw Error("the folder has no images");
        return add_images(images->samples);
      }
      if (head_if<KernelHead>(model) == nullptr)
        throw Error(model.task().model_noun + " takes pictures, and this file holds features");
      conform(vectors.emplace(std::get<Features>(std::move(contents))), model.space(), observer);
    } catch (const UsageError&) {
      throw;
    } catch (const PassedOn& passed) {
      passed.rethrow_nested();
    } catch (const Error& error) {
      return add_failure(
          path, Error(error.what() + (error.advice().empty() ? "" : "; " + error.advice()), "", error.diagnosis()));
    }
    answer_vectors(*vectors);
  }

  void answer_video(const std::string& path) {
    if (!model.space().extractor) throw Error("the model was trained on a table of features, so it takes no video");
    const auto take = [&](const std::vector<Sample>& frames) {
      try {
        add_images(frames);
        answer_waiting(/*shows_progress=*/false);
      } catch (const Error&) {
        throw PassedOn();
      }
    };
    read_video(path, {options.every, options.max_pixels.value_or(model.space().extractor->decode.max_pixels)}, take,
               observer);
  }

  void add_images(std::span<const Sample> samples) {
    std::ranges::copy_if(samples, std::back_inserter(waiting), [&](const Sample&) { return in_shard(); });
  }

  void add_failure(const std::string& path, const Error& error) {
    answer_waiting();
    if (in_shard()) receiver(std::array{Answer{{path}, {.failure = error}}});
  }

  void answer_vectors(const Features& data) {
    constexpr std::size_t kAtOnce = 64;
    answer_waiting();
    Indices rows = all_indices(data.samples.size());
    std::erase_if(rows, [&](std::size_t) { return !in_shard(); });
    Progress progress(observer, "classifying", rows.size());
    std::vector<Answer> answers;
    const auto take = [&](std::size_t row, Prediction& prediction) {
      answers.push_back({data.samples[row], std::move(prediction)});
      if (answers.size() == kAtOnce || row == rows.back()) receiver(std::exchange(answers, {}));
    };
    kernel_head(model).predict(data.vectors, rows, whole_space(model.space()), take, &progress);
    for (const Skipped& skipped : data.skipped) add_failure(skipped.path, Error(skipped.reason));
  }

  void answer_waiting(bool shows_progress = true) {
    const std::vector<Sample> samples = std::exchange(waiting, {});
    const auto hand_on = [&](std::size_t first, std::span<const Reading> readings, std::span<Prediction> predictions) {
      std::vector<Answer> answers;
      for (std::size_t i = 0; i < readings.size(); ++i) {
        survey.add(readings[i]);
        answers.push_back({samples[first + i], std::move(predictions[i])});
        answers.back().sample.content = readings[i].content;
      }
      receiver(answers);
    };
    WithoutProgress quiet(observer);
    if (!samples.empty())
      model.contents().head->predict_images(samples, extractor, options, hand_on, shows_progress ? observer : quiet);
  }
};

PredictionStream::PredictionStream(const Model& model, const Options& options, Receiver receiver, Observer& observer)
    : state_(
          std::make_shared<State>(State{model, options, model.contents().extractor.with(pass_options(model, options)),
                                        std::move(receiver), observer})) {
  if (options.shard) options.shard->validate();
  if (options.every < 1) throw UsageError("`every` must be at least 1");
  if (options.network && network_of(model.space()) == nullptr)
    throw UsageError("the model uses no network, so `network` does not apply");
}

void PredictionStream::answer(std::span<const std::string> paths) {
  for (const std::string& path : paths) state_->add(path);
  state_->answer_waiting();
}

void PredictionStream::answer(std::span<const Sample> samples) {
  state_->add_images(samples);
  state_->answer_waiting();
}

void PredictionStream::finish() {
  if (const auto& settings = state_->model.space().extractor) state_->survey.warn(settings->decode, state_->observer);
}

}  // namespace svmtool
