#include "learning/training_set.hpp"

#include <fmt/format.h>

#include "base/disjoint_sets.hpp"
#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "data/readers/readers.hpp"
#include "data/targets.hpp"
#include "learning/column_scaling.hpp"
#include "learning/scales.hpp"

namespace svmtool {
namespace {

/// Whether each sample's family has several labels.
std::vector<bool> have_several_labels(std::span<const Sample> samples, const Indices& families) {
  std::vector<bool> several(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].label() != samples[families[i]].label()) several[families[i]] = true;
  }
  return select(several, families);
}

/// Identical images under two labels are a mistake, and so are a few altered copies. Where those are much of a class
/// they are meant, as are parts with and without a defect, or arrows and their mirror images.
Indices uncontradicted_rows(const Features& data, const LabelledData& labelled) {
  const Related& related = labelled.related;
  const std::vector<Sample>& samples = data.samples;
  Indices rows = all_indices(samples.size());
  // Rows of a table, and tiles of flat ground, can be equal and yet truly differ in their class.
  if (!data.space.extractor || data.has_regions()) return rows;
  const std::vector<bool> identical =
      have_several_labels(samples, first_with_key(samples.size(), [&](std::size_t i) { return samples[i].content; }));
  const std::vector<bool> altered = have_several_labels(samples, related.copies.families);
  const auto is_common = [&](const Indices& members) {
    return 4 * std::ranges::count(select(altered, members), true) > std::ssize(members);
  };
  const bool are_meant = std::ranges::any_of(class_members(labelled.strata, labelled.stratum_count), is_common);
  std::erase_if(rows, [&](std::size_t i) { return identical[i] || (altered[i] && !are_meant && !related.uniform[i]); });
  return rows;
}

bool all_rows_equal(const Vectors& vectors) {
  const Vectors first = select_vectors(vectors, Indices{0});
  return std::ranges::all_of(all_indices(vectors.rows()),
                             [&](std::size_t i) { return select_vectors(vectors, Indices{i}) == first; });
}

void require_different_targets(const Features& data) {
  const Target& first = data.samples.front().target;
  if (std::ranges::count(data.samples, first, &Sample::target) < std::ssize(data.samples)) return;
  if (first == Target(LabelSet()))
    throw Error(fmt::format("there is nothing to learn: no {} has a label", data.noun()));
  if (data.samples.front().label().empty()) {
    throw Error(fmt::format("there is nothing to learn: all {} have the target {}",
                            count_of(data.samples.size(), data.noun()), in_quotes(target_text(first))));
  }
  throw Error(
      fmt::format("there is only one class, {}", in_quotes(target_text(first))),
      data.space.extractor
          ? kExpectedLayout +
                std::string("\nor a sheet that labels the pictures\nor, if all show good parts, train with `good_only`")
          : "at least two different labels are needed");
}

/// Names the images that are left out of `data.rows`.
void warn_of_contradicted(const LabelledData& data, Observer& observer) {
  constexpr std::size_t kMaxNamed = 10;
  std::map<std::size_t, std::size_t> lines;
  std::vector<std::vector<std::string>> copies;
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (std::ranges::binary_search(data.rows, i)) continue;
    const Sample& sample = data.features.samples[i];
    const std::size_t line = lines.emplace(data.related.copies.families[i], lines.size()).first->second;
    copies.resize(lines.size());
    copies[line].push_back(fmt::format("{} as '{}'", sample.name(), sample.label()));
  }
  for (std::size_t line = 0; line < std::min(copies.size(), kMaxNamed); ++line)
    observer.warning({"left out one image that has several labels: " + list_some(copies[line])});
  if (copies.size() <= kMaxNamed) return;
  observer.warning({fmt::format(
      "left out {} such images in all: an audit lists them. If each truly has several, use `task` multi-label",
      copies.size())});
}

}  // namespace

LabelledData::LabelledData(const Features& data, const Task& chosen_task, Split split)
    : features(data), task(chosen_task) {
  if (task.read_targets == nullptr)
    throw UsageError(task.model_noun + " learns from the images themselves, and not from their features");
  data.validate();
  require_targets(data.samples, task.targets);
  names = target_names(data.samples);
  targets = task.read_targets(data.samples, names);
  strata = targets->strata();
  stratum_count = std::ranges::max(strata) + std::size_t{1};
  require_different_targets(data);
  if (all_rows_equal(data.vectors)) {
    throw Error(fmt::format("there is nothing to learn: all {} have identical features", count_of(size(), data.noun())),
                data.space.extractor ? "check that the images are not blank"
                                     : "values are held to 7 digits: subtract any large offset, such as a date's",
                {data.space.extractor ? Diagnosis::BlankImages : Diagnosis::Other});
  }
  related = find_related(data, split);
  rows = uncontradicted_rows(data, *this);
  related.summary.contradicted = size() - rows.size();
  related.summary.groups = first_of_each(select(related.units, rows)).size();
}

LabelledData::LabelledData(const LabelledData& other, const Features& data, const Indices& tuned_rows)
    : features(data),
      task(other.task),
      names(other.names),
      targets(other.targets),
      strata(other.strata),
      stratum_count(other.stratum_count),
      related(other.related),
      rows(other.rows),
      tuned_on(other.size()) {
  for (const std::size_t row : tuned_rows) tuned_on[row] = true;
}

Fold LabelledData::by_tuning(std::span<const std::size_t> some_rows) const {
  Fold parts;
  for (std::size_t i = 0; i < some_rows.size(); ++i)
    (is_tuned() && tuned_on[some_rows[i]] ? parts.training : parts.held_out).push_back(i);
  return parts;
}

void Targets::require_enough(const LabelledData& data, std::size_t folds) const {
  const std::size_t least = std::max<std::size_t>(2 * folds, 3);
  if (data.size() >= least) return;
  throw Error(fmt::format("{} needs at least {}, not {}",
                          folds == 0 ? "training" : fmt::format("{}-fold cross-validation", folds),
                          count_of(least, data.features.noun()), data.size()),
              fmt::format("add {}s", data.features.noun()),
              {data.size() < 4 ? Diagnosis::Other : Diagnosis::TooManyFolds, std::to_string(data.size() / 2)});
}

TrainingOptions prepare_training(const LabelledData& data, std::span<const Subspace> parts, TrainingOptions options,
                                 std::size_t folds, Observer& observer) {
  warn_of_contradicted(data, observer);
  data.task.require_use_of("epsilon", options.epsilon.has_value());
  data.task.require_use_of("class_weight", options.balanced);
  data.task.require_use_of("positive", options.positive.has_value());
  if (options.feature_sets.empty() && may_tune(parts))
    options.feature_sets = {parse_feature_set(data.features.space.name)};
  if ((options.tuning.epochs || options.tuning.flips) && !may_tune(parts))
    throw UsageError("`epochs` and `flips` belong to tuning the network",
                     "leave them out, or use `features` auto or tuned");
  if (options.positive) positive_class(data.names, *options.positive);
  if (options.grid == KernelGrid()) options.grid.choose(data.task.kernels);
  options.grid = grid_for_data(options, data.features, parts, observer);
  data.targets->require_enough(data, folds);
  data.targets->warn_of_scarce(data, folds, observer);
  warn_about_table(data, options, observer);
  return options;
}

TrainingSet::TrainingSet(const LabelledData& all, Indices chosen_rows, const Subspace& chosen_part, double chosen_mix,
                         ColumnScaling chosen_scaling)
    : data(all),
      rows(std::move(chosen_rows)),
      part(chosen_part),
      mix(is_mixed(part.space) ? std::optional(chosen_mix) : std::nullopt),
      scaling(chosen_scaling),
      strata(select(all.strata, rows)),
      targets(all.targets->training_part(rows)),
      weighting(fit_scaled_weighting(all.features.vectors, rows, part, chosen_mix, scaling, *targets)) {}

Vectors TrainingSet::weighted() const { return weighting.apply(data.features.vectors, rows, part); }

Vectors TrainingSet::weighted(std::span<const std::size_t> positions) const {
  return weighting.apply(data.features.vectors, select(rows, positions), part);
}

}  // namespace svmtool
