#include "tuning/chosen_features.hpp"

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "features/rows.hpp"
#include "learning/search.hpp"
#include "learning/threshold.hpp"
#include "platform/files.hpp"
#include "tuning/tuner.hpp"

namespace svmtool {
namespace {

using TunedPointer = std::unique_ptr<const ChosenFeatures::Tuned>;

std::size_t frozen_bytes(const LabelledData& data) { return FeatureBudget().needed(size_of(data.features)); }

/// Measures every sample as the model will: with the adapters merged into the weights.
Features adapted_features(const LabelledData& data, ExtractorSettings settings, std::vector<float> adapters,
                          Observer& observer) {
  const Features& frozen = data.features;
  PassOptions extracting;
  extracting.cache_bytes = 0;
  extracting.memory = {std::exchange(settings.decode.memory, SIZE_MAX),
                       frozen_bytes(data) + tuned_feature_bytes(size_of(frozen))};
  settings.network.value().adapters = std::make_shared<const std::vector<float>>(std::move(adapters));
  Features adapted{.space = image_space(parse_feature_set("tuned"), settings),
                   .samples = frozen.samples,
                   .target_column = frozen.target_column};
  adapted.vectors = {frozen.samples.size(), adapted.space.dimensions()};
  const auto take = [&](VectorBatch& batch) {
    for (std::size_t i = 0; i < batch.readings.size(); ++i) {
      if (const std::optional<Error>& failure = batch.readings[i].failure)
        naming_file(frozen.samples[batch.first + i].name(), [&] { throw Error(*failure); });
      std::ranges::copy(batch.vectors.row(i), adapted.vectors.row(batch.first + i).begin());
    }
  };
  VectorExtractor(adapted.space, extracting).extract(frozen.samples, take, observer);
  return adapted;
}

/// Returns null if tuning was given up: see `tune_adapters`.
TunedPointer tuned_features(const LabelledData& data, const Recipe& recipe, const TrainingOptions& options,
                            Observer& observer) {
  const std::size_t needed = frozen_bytes(data) + tuning_bytes(recipe.network(), size_of(data.features));
  require_memory("tuning the network", needed, options.memory);
  std::optional<TunedAdapters> adapters = tune_adapters(data, recipe, options, options.memory - needed, observer);
  if (!adapters) return nullptr;
  return std::make_unique<const ChosenFeatures::Tuned>(
      data, adapted_features(data, recipe.settings, std::move(adapters->values), observer), recipe.tuned,
      TuningRecord{recipe.epochs(), adapters->flips, recipe.held_out.size()});
}

/// The choice between "deep" and "tuned". It tells the observer its reason, and keeps "deep" in any doubt.
struct AutoChoice {
  const LabelledData& data;
  const Indices& rows;
  const Subspace& deep_part;
  const TrainingOptions& options;
  const MemoryPlan& plan;
  Observer& observer;
  const ErrorUnit& unit = data.task.unit;

  /// Returns null if "deep" wins.
  [[nodiscard]] TunedPointer run() const {
    constexpr std::size_t kFewestToChoose = 100;
    if (rows.size() < kFewestToChoose)
      return keep_deep(
          fmt::format("it takes {} {}s to tell whether tuning helps", kFewestToChoose, data.features.noun()));
    const Search frozen = search(data, deep_part);
    if (is_nearly_perfect(frozen))
      return keep_deep(fmt::format("at {} validation {}, there is little to gain",
                                   unit.amount(frozen.chosen().validation_error), unit.noun));
    try {
      return tuned_if_better();
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      // The images of a feature file may be gone, say, or the memory may be too small.
      return keep_deep(error.what());
    }
  }

  [[nodiscard]] TunedPointer tuned_if_better() const {
    Recipe recipe = make_recipe(data, rows, options);
    if (!can_promise_miss_rate(recipe))
      return keep_deep("tuning would leave too few unseen samples of the positive class to promise `miss_rate`");
    // "deep" is trained on the tuned rows and tested on the held-out ones, just as "tuned" will be.
    const GridPoint deep = search(LabelledData(data, data.features, recipe.tuned), deep_part).chosen();
    if (deep.validation_error == 0)
      return keep_deep(
          fmt::format("it makes no mistake on {} held out", count_of(recipe.held_out.size(), data.features.noun())));
    recipe.to_beat = deep.validation_error;
    TunedPointer tuned = tuned_features(data, recipe, options, observer);
    if (!tuned) return keep_deep("tuning was stopped early, since it gained nothing");
    const GridPoint rival = search(tuned->data, whole_space(tuned->features.space)).chosen();
    const std::string scores = fmt::format("on {} held out, the {} of tuned is {}, and that of deep {}",
                                           count_of(recipe.held_out.size(), data.features.noun()), unit.noun,
                                           unit.amount(rival.validation_error), unit.amount(deep.validation_error));
    const std::size_t independent = first_of_each(select(data.related.units, recipe.held_out)).size();
    if (!does_clearly_better(rival, deep, data.task, independent))
      return keep_deep(scores + ", so tuned is not clearly better");
    observer.note("auto chose tuned: " + scores);
    return tuned;
  }

  [[nodiscard]] TunedPointer keep_deep(const std::string& reason) const {
    observer.note("auto chose deep: " + reason);
    return nullptr;
  }

  [[nodiscard]] Search search(const LabelledData& candidate, const Subspace& part) const {
    Progress progress(observer, "searching", weighting_steps(part.space, options) + kInnerFolds);
    return quick_search(best_weighted_set(candidate, rows, part, options, plan, progress), options, plan, progress);
  }

  /// Whether the final model will make under 2.5 % error; for numbers, leave that share of the variance unexplained.
  /// The search's machines saw fewer samples than it will, and errors fall roughly as the cube root of that number.
  [[nodiscard]] bool is_nearly_perfect(const Search& found) const {
    const double searched = unit.is_share ? found.chosen().validation_error : found.chosen().margin_loss;
    return searched * std::cbrt(share(found.samples * (kInnerFolds - 1), rows.size() * kInnerFolds)) < 0.025;
  }

  [[nodiscard]] bool can_promise_miss_rate(const Recipe& recipe) const {
    Indices positives = recipe.held_out;
    std::erase_if(positives, [&](std::size_t row) { return data.features.samples[row].label() != options.positive; });
    return !options.miss_rate ||
           first_of_each(select(data.related.units, positives)).size() >= samples_to_promise(*options.miss_rate);
  }
};

}  // namespace

ChosenFeatures::ChosenFeatures(const LabelledData& data, const Indices& rows, const Subspace& asked,
                               const TrainingOptions& options, const MemoryPlan& plan, Observer& observer)
    : frozen_(data), part_(asked) {
  const Tuning tuning = tuning_of(asked.space.name);
  part_.space.name = frozen_name(asked.space.name);
  if (tuning == Tuning::IfItHelps) tuned_ = AutoChoice{data, rows, part_, options, plan, observer}.run();
  if (tuning == Tuning::Always) tuned_ = tuned_features(data, make_recipe(data, rows, options), options, observer);
  if (tuned_) part_ = whole_space(tuned_->features.space);
}

}  // namespace svmtool
