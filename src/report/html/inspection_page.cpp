#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/indices.hpp"
#include "model/good_parts.hpp"
#include "report/html/gallery.hpp"
#include "report/html/mustache.hpp"
#include "report/html/page_parts.hpp"
#include "report/html/pages.hpp"
#include "report/text/detection_text.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"

namespace svmtool {
namespace {

/// The deepest folder that holds all of `samples`.
std::string common_folder(std::span<const Sample> samples) {
  std::string_view common = samples.empty() ? std::string_view() : samples.front().path;
  for (const Sample& sample : samples)
    common = common.substr(0, std::ranges::mismatch(common, sample.path).in1 - common.begin());
  const std::size_t slash = common.rfind('/');
  return std::string(slash == std::string_view::npos ? "." : common.substr(0, slash));
}

/// A gallery for each class, of the pictures that are `label` and were called `predicted`. Those whose scores lean
/// furthest to the wrong side come first.
GallerySection map_galleries(const Inspection& result, ClassId label, ClassId predicted, std::size_t most_each) {
  const std::vector<Outcome>& outcomes = result.evaluation.outcomes;
  Indices listed = all_indices(outcomes.size());
  std::erase_if(listed,
                [&](std::size_t i) { return outcomes[i].label != label || outcomes[i].predicted != predicted; });
  std::ranges::stable_sort(listed, {},
                           [&](std::size_t i) { return result.findings[i].score * (label == kGood ? -1 : 1); });
  std::map<std::string, Gallery> by_class;
  for (const std::size_t i : listed) {
    const std::string& name = result.pictures.samples[outcomes[i].sample].label();
    by_class[name].title = name;
    by_class[name].tiles.push_back({.sample = outcomes[i].sample,
                                    .caption = fmt::format("score {:.2f}", result.findings[i].score),
                                    .finding = &result.findings[i]});
  }
  GallerySection section{.budget = kMostMapTiles / 3, .most_each = most_each};
  for (auto& entry : by_class) section.galleries.push_back(std::move(entry.second));
  return section;
}

}  // namespace

std::string inspection_html(const Inspection& result) {
  View view = gallery_views(result.pictures.samples, result.model,
                            {{"misses", map_galleries(result, kDefect, kGood, 40)},
                             {"false_alarms", map_galleries(result, kGood, kDefect, 40)},
                             {"caught", map_galleries(result, kDefect, kDefect, 8)}});
  view.update(comparison_view(result.evaluation, {result.model.space(), result.pictures.samples}));
  view["verdict"] = inspection_summary(result);
  view["kinds"] = table_view(kind_table(result, /*for_people=*/true));
  view["roc"] = roc_view(result.evaluation.detection, result.evaluation.classes);
  return html_page({"Evaluation", common_folder(result.pictures.samples), model_line(result.model)}, "inspection.html",
                   view, result.pictures.skipped);
}

}  // namespace svmtool
