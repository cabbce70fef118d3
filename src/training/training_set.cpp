#include "training/training_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "data/labels.hpp"
#include "data/readers/readers.hpp"
#include "features/block_weights.hpp"
#include "features/feature_space.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

bool all_rows_equal(const Matrix<float>& features) {
  for (std::size_t i = 1; i < features.rows(); ++i) {
    if (!std::ranges::equal(features.row(i), features.row(0))) return false;
  }
  return true;
}

}  // namespace

Indices find_units(std::span<const Sample> samples, bool are_images) {
  Indices units(samples.size());
  DisjointSets sets(units.size());
  std::unordered_map<std::string_view, std::size_t> first_of_group;
  std::unordered_map<std::uint64_t, std::size_t> first_with_pixels;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const Sample& sample = samples[i];
    if (!sample.group.empty()) sets.join(i, first_of_group.emplace(sample.group, i).first->second);
    if (are_images && sample.content != 0) sets.join(i, first_with_pixels.emplace(sample.content, i).first->second);
  }
  for (std::size_t i = 0; i < units.size(); ++i) units[i] = sets.root(i);
  return units;
}

LabelledData::LabelledData(const Features& data)
    : features(data),
      labels(number_classes(data.samples)),
      units(find_units(data.samples, data.space.extractor.has_value())) {
  data.validate();
  require_classes(data.samples);
  if (class_count() < 2) {
    throw Error(fmt::format("there is only one class, {}", in_quotes(labels.classes[0])),
                data.space.extractor ? kExpectedLayout : "at least two different labels are needed");
  }
  if (all_rows_equal(data.vectors)) {
    throw Error(fmt::format("there is nothing to learn: all {} have identical features", count_of(size(), data.noun())),
                data.space.extractor ? "check that the images are not blank"
                                     : "values are held to 7 digits: subtract any large offset, such as a date's",
                {data.space.extractor ? Diagnosis::BlankImages : Diagnosis::Other});
  }
}

void LabelledData::require_class_sizes(std::size_t folds) const {
  const std::vector<std::size_t> sizes = class_sizes(labels.ids, class_count());
  const std::size_t smallest = std::ranges::min_element(sizes) - sizes.begin();
  const std::size_t least = std::max<std::size_t>(folds, 2);
  if (sizes[smallest] >= least) return;
  const std::string name = in_quotes(labels.classes[smallest]);
  throw Error(
      fmt::format("class {} has {}, but {} needs at least {}", name, count_of(sizes[smallest], features.noun()),
                  folds == 0 ? "training" : fmt::format("{}-fold cross-validation", folds), least),
      fmt::format("add {}s to {}{}", features.noun(), name, sizes[smallest] < 2 ? ", or remove that class" : ""),
      {sizes[smallest] < 2 ? Diagnosis::Other : Diagnosis::TooManyFolds, std::to_string(sizes[smallest])});
}

TrainingSet::TrainingSet(const LabelledData& all, Indices chosen_rows, const Subspace& part, double chosen_mix)
    : data(all),
      rows(std::move(chosen_rows)),
      space(part.space),
      mix(is_mixed(space) ? std::optional(chosen_mix) : std::nullopt),
      block_weights(fit_block_weights(all.features.vectors, rows, part, chosen_mix)),
      features(weigh_blocks(all.features.vectors, rows, part, block_weights)),
      labels(select(all.labels.ids, rows)) {}

}  // namespace svmtool
