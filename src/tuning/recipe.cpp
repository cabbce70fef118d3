#include "tuning/recipe.hpp"

#include "base/phrases.hpp"
#include "features/pictures.hpp"
#include "learning/folds.hpp"
#include "learning/search.hpp"

namespace svmtool {
namespace {

/// A fifth of a small set, a seventh of 1,000 images, and a tenth of a larger set up to about 1,000.
Fold hold_out(const LabelledData& data, const Indices& rows, const TrainingOptions& options) {
  constexpr std::size_t kFewest = 20;
  const std::size_t parts = std::max(std::clamp<std::size_t>(rows.size() / 140, 5, 10), rows.size() / 1000);
  std::vector<Fold> folds = make_folds(data, rows, parts, options.split, options.seed);
  const auto groups = [&](const Indices& positions) {
    return first_of_each(select(data.related.units, select(rows, positions))).size();
  };
  std::erase_if(folds, [&](const Fold& fold) {
    return groups(fold.held_out) < 2 || fold.training.size() < 2 * fold.held_out.size();
  });
  if (rows.size() >= kFewest && !folds.empty()) return folds[folds.size() / 2];
  throw Error(
      fmt::format("tuning needs at least {} training {}s in 10 separate groups, and there are {} in {}", kFewest,
                  data.features.noun(), rows.size(), count_of(groups(all_indices(rows.size())), "group")),
      "add more, or use `features` deep");
}

/// Each image is shown less often where there are more: 25 times of 100, 8 times of 1,000, and once of 60,000.
std::size_t tuning_steps(std::size_t images, const TuningOptions& options) {
  constexpr double kViewsPerRoot = 250;
  const std::size_t views =
      options.epochs ? *options.epochs * images : static_cast<std::size_t>(kViewsPerRoot * std::sqrt(images));
  return (views + kTuningBatch - 1) / kTuningBatch;
}

}  // namespace

Recipe make_recipe(const LabelledData& data, const Indices& rows, const TrainingOptions& options) {
  const Fold fold = hold_out(data, rows, options);
  const FeatureSpace& space = data.features.space;
  Recipe recipe{*space.extractor, select(rows, fold.training), select(rows, fold.held_out),
                tuning_steps(fold.training.size(), options.tuning)};
  recipe.settings.decode.memory = options.memory;
  NetworkSettings& network = recipe.settings.network.value();
  network.adapters.reset();
  // Features that were read for tuning alone have its side already.
  if (options.tuning.side) {
    network.side = *options.tuning.side;
  } else if (tuning_of(space.name) != Tuning::Always) {
    network.side = side_for_tuning(data.features.samples, recipe.settings.decode, network.shape);
  }
  validate(network);
  return recipe;
}

double learning_rate(double frozen_error, double guessing_error) {
  return std::clamp(6e-3 * frozen_error / std::max(guessing_error, 1e-30), 3e-4, 2.5e-3);
}

}  // namespace svmtool
