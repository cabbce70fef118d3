#include "report/html/outcome_galleries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/phrases.hpp"
#include "data/labels.hpp"
#include "evaluation/losses.hpp"
#include "report/html/figures.hpp"
#include "report/html/gallery.hpp"
#include "report/text/comparison_text.hpp"
#include "report/text/target_text.hpp"
#include "report/text/wording.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kCellTiles = kMostClassesInHeatMap * kMostClassesInHeatMap;  // No link may lead nowhere.
constexpr std::size_t kClassTiles = 300;
constexpr std::size_t kListTiles = 24;
constexpr std::size_t kChangeTiles = 48;
// No page has both the classes and a comparison.
static_assert(kCellTiles + std::max(kClassTiles, 2 * kChangeTiles) + 2 * kListTiles <= kMostTiles);

/// `outcomes` with each sample once, the most surprising first: confident mistakes, and hesitant right answers.
std::vector<Outcome> by_surprise(std::vector<Outcome> outcomes) {
  std::ranges::stable_sort(outcomes, std::greater(), [](const Outcome& outcome) {
    return outcome.confidence.value_or(0) * (outcome.right() ? -1 : 1);
  });
  std::set<std::size_t> seen;
  std::vector<Outcome> distinct;
  for (const Outcome& outcome : outcomes) {
    if (seen.insert(outcome.sample).second) distinct.push_back(outcome);
  }
  return distinct;
}

std::string confidence_text(const Outcome& outcome) {
  return outcome.confidence ? percent(*outcome.confidence) + " % confident" : "";
}

/// One gallery of the outcomes that are `wanted`, each with its label and its prediction.
GallerySection outcome_list(std::span<const Outcome> outcomes, bool (*wanted)(const Outcome&), const Features& data,
                            std::span<const std::string> classes) {
  std::vector<Outcome> listed;
  std::ranges::copy_if(outcomes, std::back_inserter(listed), wanted);
  Gallery gallery;
  for (const Outcome& outcome : by_surprise(listed)) {
    gallery.tiles.push_back({outcome.sample,
                             fmt::format("{} → {}", data.samples[outcome.sample].label(), classes[outcome.predicted]),
                             confidence_text(outcome)});
  }
  return {.galleries = {gallery}, .budget = kListTiles, .most_each = kListTiles};
}

/// "missed: cat" and "wrong: dog"
Tile label_tile(const Outcome& outcome, std::span<const std::string> labels) {
  const LabelsOutcome& sets = outcome.labels.value();
  std::vector<std::string> missed;
  std::vector<std::string> wrong;
  for (const ClassId label : wrong_labels(sets))
    (std::ranges::binary_search(sets.truth, label) ? missed : wrong).push_back(labels[label]);
  return {outcome.sample, missed.empty() ? "" : "missed: " + list_some(missed),
          wrong.empty() ? "" : "wrong: " + list_some(wrong)};
}

}  // namespace

GallerySection confusion_galleries(std::span<const Outcome> outcomes, const Confusion& confusion,
                                   std::span<const std::string> classes) {
  const Indices drawn = heat_map_classes(confusion);
  const auto is_drawn = [&](std::size_t label) { return std::ranges::binary_search(drawn, label); };
  std::map<std::pair<ClassId, ClassId>, std::vector<Outcome>> cells;
  for (const Outcome& outcome : outcomes) {
    if (outcome.label && is_drawn(*outcome.label) && is_drawn(outcome.predicted)) {
      cells[{*outcome.label, outcome.predicted}].push_back(outcome);
    }
  }
  GallerySection section{.budget = kCellTiles, .most_each = kListTiles};
  for (const auto& [cell, members] : cells) {
    const auto [label, predicted] = cell;
    Gallery& gallery = section.galleries.emplace_back();
    gallery.title = label == predicted ? classes[label] + ", recognised"
                                       : fmt::format("{}, taken for {}", classes[label], classes[predicted]);
    gallery.anchor = confusion_anchor(label, predicted);
    for (const Outcome& outcome : by_surprise(members)) {
      gallery.tiles.push_back({.sample = outcome.sample, .detail = confidence_text(outcome)});
    }
  }
  return section;
}

GallerySection mistake_gallery(std::span<const Outcome> outcomes, const Features& data,
                               std::span<const std::string> classes) {
  const auto is_mistake = [](const Outcome& outcome) { return outcome.label && !outcome.right(); };
  return outcome_list(outcomes, is_mistake, data, classes);
}

GallerySection unknown_gallery(std::span<const Outcome> outcomes, const Features& data,
                               std::span<const std::string> classes) {
  const auto is_unknown = [](const Outcome& outcome) { return !outcome.label; };
  return outcome_list(outcomes, is_unknown, data, classes);
}

GallerySection worst_gallery(std::span<const Outcome> outcomes, std::span<const std::string> labels) {
  const std::vector<const Outcome*> worst = worst_first(outcomes);
  const double precision = task_error(outcomes);
  Gallery gallery{.unlisted = worst.size() - std::min(worst.size(), kListTiles)};
  for (const Outcome* outcome : std::span(worst).first(worst.size() - gallery.unlisted)) {
    const std::optional<NumberOutcome>& number = outcome->number;
    gallery.tiles.push_back(number ? Tile{outcome->sample, fmt::format("{} → {}", answer_text(number->truth, precision),
                                                                       number_to(number->estimate.value, precision))}
                                   : label_tile(*outcome, labels));
  }
  return {.galleries = {gallery}, .budget = kListTiles, .most_each = kListTiles};
}

GallerySection change_gallery(const Evaluation& result, std::span<const Sample> samples,
                              std::span<const std::size_t> rows) {
  const std::size_t shown = std::min(rows.size(), kChangeTiles);
  Gallery gallery{.unlisted = rows.size() - shown};
  for (const ChangedAnswer& change : changed_answers(result, samples, rows.first(shown)))
    gallery.tiles.push_back(
        {change.sample, fmt::format("{} → {}", change.before, change.after), "true: " + change.truth});
  return {.galleries = {gallery}, .budget = kChangeTiles, .most_each = kChangeTiles};
}

GallerySection class_galleries(const Features& data) {
  const Labels labels = number_classes(data.samples);
  GallerySection section{.budget = kClassTiles, .most_each = 6};
  for (Indices& members : class_members(labels.ids, labels.classes.size())) {
    // Ordering by the hash of the content is a shuffle that every run repeats.
    std::ranges::stable_sort(members, {}, [&](std::size_t sample) { return data.samples[sample].content; });
    Gallery gallery{labels.classes[section.galleries.size()]};
    for (const std::size_t sample : members) gallery.tiles.push_back({sample});
    section.galleries.push_back(std::move(gallery));
  }
  return section;
}

}  // namespace svmtool
