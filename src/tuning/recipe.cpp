#include "tuning/recipe.hpp"

#include "base/indices.hpp"
#include "base/statistics.hpp"
#include "features/readings.hpp"
#include "learning/folds.hpp"

namespace svmtool {
namespace {

/// How badly `fold` represents `rows`: the share of the rows whose stratum is large and lies wholly on one side of the
/// fold, as happens where a class has few groups. Returns nothing if the fold cannot be used at all.
std::optional<double> unrepresented(const LabelledData& data, const Indices& rows, const Fold& fold) {
  const Indices held_out = select(rows, fold.held_out);
  if (first_of_each(select(data.related.units, held_out)).size() < 2 || 3 * held_out.size() > rows.size())
    return std::nullopt;
  const Indices sizes = class_sizes(select(data.strata, rows), data.stratum_count);
  const Indices held = class_sizes(select(data.strata, held_out), data.stratum_count);
  std::size_t shared_strata = 0;
  std::size_t missed = 0;
  std::size_t missed_of_large = 0;
  for (std::size_t s = 0; s < sizes.size(); ++s) {
    const bool is_shared = held[s] > 0 && held[s] < sizes[s];
    shared_strata += is_shared ? 1 : 0;
    missed += is_shared ? 0 : sizes[s];
    missed_of_large += is_shared || 20 * sizes[s] < rows.size() ? 0 : sizes[s];
  }
  // On one class alone, a model that always names it would look perfect.
  if (2 * missed > rows.size() || (shared_strata < 2 && missed > 0)) return std::nullopt;
  return share(missed_of_large, rows.size());
}

/// Holds out a fifth of a small set, a seventh of 1,000 images, and a tenth of a larger set, but about 1,000 at most.
Fold hold_out(const LabelledData& data, const Indices& rows, const TrainingOptions& options) {
  constexpr std::size_t kFewest = 20;
  if (rows.size() < kFewest) {
    throw Error(fmt::format("tuning needs at least {} training {}s, and has {}{}", kFewest, data.features.noun(),
                            rows.size(), rows.size() < data.rows.size() ? " in each fold" : ""),
                "add more, or use `features` deep");
  }
  const std::size_t parts = std::max(std::clamp<std::size_t>(rows.size() / 140, 5, 10), rows.size() / 1000);
  std::vector<Fold> folds = make_folds(data, rows, parts, options.split, options.seed);
  // Among equally good folds the middle one wins, since the ends of an ordered set are its least typical parts.
  std::rotate(folds.begin(), folds.begin() + std::ssize(folds) / 2, folds.end());
  const auto badness = [&](const Fold& fold) { return unrepresented(data, rows, fold).value_or(HUGE_VAL); };
  const Fold& best = *std::ranges::min_element(folds, {}, badness);
  if (unrepresented(data, rows, best)) return best;
  throw Error(
      fmt::format("the {}s form too few separate groups for tuning, which must hold out a part that is like the rest",
                  data.features.noun()),
      "add more groups, above all to the targets that have fewest; or use `features` deep");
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
  // The features "tuned" were read at the side for tuning already.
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
