#include <fmt/format.h>

#include <iterator>
#include <set>

#include "base/indices.hpp"
#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "data/targets.hpp"
#include "learning/model_test.hpp"
#include "tasks/defects/head.hpp"
#include "tasks/defects/mask_files.hpp"
#include "tasks/defects/masks.hpp"

// A good-parts model's test: that of a classifier of two classes, and then of the pixels.
namespace svmtool {
namespace {

/// The classes of `samples` that are good: the one that is `named`. In the place of the usual name, those that the
/// model was trained on will do. Defects alone are a fair test of misses, but a good class must not be taken for a
/// defect.
std::set<std::string> good_classes(std::span<const Sample> samples, const std::string& named,
                                   const std::set<std::string>& learned) {
  const std::vector<std::string> classes = number_classes(samples).classes;
  std::set<std::string> good;
  if (named == "none" || find_class(classes, named)) good.insert(named);
  if (named == InspectionOptions().good && (good.empty() || learned.contains(named))) {
    std::ranges::copy_if(classes, std::inserter(good, good.end()),
                         [&](const std::string& name) { return learned.contains(name); });
  }
  if (!good.empty()) return good;
  throw Error(fmt::format("there is no class {} among {}", in_quotes(named), list_some(classes)),
              "name the class of good parts with `good`; if all are defects, use `good` none");
}

/// What the findings of so many images take.
std::size_t findings_bytes(const GoodPartsHead& head, std::size_t images) {
  return images * (most_patches(head.extractor.network()) * sizeof(float) + 1024);
}

/// Returns the prediction of each image that could be read. The others move to `skipped`.
std::vector<Prediction> predict_readable(const Model& model, Dataset& images, const LoadOptions& options,
                                         Observer& observer) {
  const GoodPartsHead& head = good_parts_of(model);
  const std::size_t kept = findings_bytes(head, images.samples.size());
  PassOptions extracting = options.features;
  extracting.memory = {options.memory.bytes, std::max(options.memory.held, head.size()) + kept};
  require_memory("scoring " + count_of(images.samples.size(), "picture"),
                 head.extractor.workspace(1) + extracting.memory.held, options.memory.bytes);
  extracting.fingerprints = true;
  std::vector<Reading> readings;
  std::vector<Prediction> predictions;
  const auto keep = [&](std::size_t /*first*/, std::span<const Reading> more, std::span<Prediction> answers) {
    readings.insert(readings.end(), more.begin(), more.end());
    for (Prediction& answer : answers) {
      if (!answer.failure) predictions.push_back(std::move(answer));
    }
  };
  head.predict_images(images.samples, model.contents().extractor, extracting, keep, observer);
  keep_readable(images, readings, head.extractor.settings().decode, options.strict, observer);
  if (images.samples.empty()) throw Error("none of the pictures can be read");
  return predictions;
}

/// The deepest folder that holds all of `samples`.
std::string common_folder(std::span<const Sample> samples) {
  std::string_view common = samples.empty() ? std::string_view() : samples.front().path;
  for (const Sample& sample : samples)
    common = common.substr(0, std::ranges::mismatch(common, sample.path).in1 - common.begin());
  const std::size_t slash = common.rfind('/');
  return std::string(slash == std::string_view::npos ? "." : common.substr(0, slash));
}

void add_pixel_auroc(ModelTest& test, std::span<const Sample> samples, const MaskFiles& masks,
                     const LoadOptions& options, Observer& observer) {
  const GoodPartsHead& head = good_parts_of(test.model);
  const std::size_t held =
      std::max(options.memory.held, head.size()) + head.extractor.workspace(0) + findings_bytes(head, samples.size());
  std::size_t each = 1;
  for (const Outcome& outcome : test.outcomes) {
    each = std::max(
        each, PixelScores::bytes_for(outcome.of_class().finding->size, masks.contains(samples[outcome.sample].name())));
  }
  require_memory("comparing with masks", held + each, options.memory.bytes);
  const DecodeOptions limits{.max_pixels = options.features.max_pixels.value_or(kDefaultMaxPixels),
                             .memory = options.memory.bytes,
                             .memory_held = held};
  PixelScores scores;
  Progress progress(observer, "comparing with masks", test.outcomes.size());
  const auto add_one = [&](std::size_t i) {
    const Outcome& outcome = test.outcomes[i];
    const auto own = masks.find(samples[outcome.sample].name());
    if (own != masks.end() || outcome.of_class().label == kGood)
      scores.add(*outcome.of_class().finding, own == masks.end() ? std::set<std::string>() : own->second, limits);
    progress.advance();
  };
  parallel_for(test.outcomes.size(), add_one, std::min(thread_count(), (options.memory.bytes - held) / each));
  if (const double share = scores.defective_share(); share == 0 || share > 0.5) {
    observer.warning(
        {fmt::format("the masks mark {:.0f} % of all pixels as defective; what is good must be black in them, "
                     "and only that, so there is no pixel AUROC",
                     100 * share)});
  } else if (const std::optional<double> auroc = scores.auroc()) {
    test.other_figures["pixel_auroc"] = *auroc;
  }
}

/// Reads and answers `images`, which must outlive the result. Those that cannot be read move to `skipped`.
TestedModel tested_model(const Model& model, Dataset& images, const std::set<std::string>& good,
                         const InspectionOptions& options, Observer& observer) {
  std::vector<Prediction> predictions = predict_readable(model, images, options.loading, observer);
  const SeenSamples& known = model.contents().record.seen;
  std::vector<bool> seen = find_seen(known, images.samples, /*equal_are_copies=*/true);
  std::vector<Outcome> all;
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const Sample& sample = images.samples[i];
    ClassOutcome outcome = class_outcome(good.contains(sample.label()) ? kGood : kDefect, predictions[i]);
    outcome.finding = std::make_shared<const Finding>(std::move(predictions[i].finding).value());
    outcome.score = outcome.finding->score;
    // A small defect leaves an image very like a good one, and the model has been trained on no defect. So a defect
    // counts as seen only by its exact content.
    if (outcome.label == kDefect) seen[i] = std::ranges::binary_search(known.content, sample.content);
    all.push_back({i, std::move(outcome)});
  }
  return {model, images.samples, seen, [all = std::move(all)](const Indices& rows) { return select(all, rows); }};
}

/// Tests `model`, and compares it with `other` unless that is null.
Inspection inspect(const Model& model, const Model* other, Dataset images, InspectionOptions options,
                   Observer& observer) {
  const GoodPartsHead& head = good_parts_of(model);
  require_targets(images.samples, TargetKind::Class);
  const std::set<std::string> good = good_classes(images.samples, options.good, head.good_names);
  if (!good.contains(options.good) || good.size() > 1)
    observer.note("the good parts are " + list_some(std::vector(good.begin(), good.end())) + ", as in training");
  protect_images(images.samples, options.loading.outputs);
  std::vector<Sample> defects = images.samples;
  std::erase_if(defects, [&](const Sample& sample) { return good.contains(sample.label()); });
  const MaskFiles masks = find_mask_files(defects, options, observer);
  for (const auto& entry : masks) {
    for (const std::string& mask : entry.second) protect_images(std::array{Sample{mask}}, options.loading.outputs);
  }
  const TestedModel own = tested_model(model, images, good, options, observer);
  Dataset others;
  std::optional<TestedModel> rival;
  if (other != nullptr) {
    options.loading.memory.held += head.size();
    rival.emplace(tested_model(*other, others = images, good, options, observer));
  }
  ModelTest test = test_model(own, rival ? &*rival : nullptr, find_related(images.samples).units,
                              {.unseen_only = options.unseen_only}, observer);
  if (!masks.empty()) add_pixel_auroc(test, images.samples, masks, options.loading, observer);
  const std::string source = common_folder(images.samples);
  return {{.space = model.space(),
           .samples = std::move(images.samples),
           .skipped = std::move(images.skipped),
           .source = source},
          evaluation_of(std::move(test))};
}

}  // namespace

Inspection evaluate(const Model& model, Dataset images, const InspectionOptions& options, Observer& observer) {
  return inspect(model, nullptr, std::move(images), options, observer);
}

Inspection evaluate_against(const Model& model, const Model& other, Dataset images, const InspectionOptions& options,
                            Observer& observer) {
  require_comparable(model, other);
  return inspect(model, &other, std::move(images), options, observer);
}

}  // namespace svmtool
