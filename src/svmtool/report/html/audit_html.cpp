#include <fmt/format.h>

#include "svmtool/base/text.hpp"
#include "svmtool/dataset/labels.hpp"
#include "svmtool/report/html/gallery.hpp"
#include "svmtool/report/html/page.hpp"
#include "svmtool/report/html/reports.hpp"
#include "svmtool/report/wording.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kSuspectTiles = 200;
constexpr std::size_t kDuplicateTiles = kMostTiles - kSuspectTiles;

/// A copy says nothing alone, so there are only as many as can show a pair.
GallerySection duplicate_galleries(const Dataset& data, std::span<const DuplicateGroup> groups) {
  GallerySection section{.budget = kDuplicateTiles, .most_each = 12};
  for (const DuplicateGroup& group : groups.first(std::min(groups.size(), kDuplicateTiles / 2))) {
    Gallery& gallery = section.galleries.emplace_back();
    gallery.title =
        fmt::format("{}{}", group.exact ? "Identical" : "Alike", group.crosses_classes ? ", across classes" : "");
    for (const std::size_t sample : group.samples) gallery.tiles.push_back({sample, data.samples[sample].label});
  }
  return section;
}

GallerySection suspect_gallery(const Dataset& data, std::span<const SuspectLabel> suspects) {
  Gallery gallery;
  for (const SuspectLabel& suspect : suspects) {
    gallery.tiles.push_back(
        {suspect.sample, fmt::format("{} → {}", data.samples[suspect.sample].label, suspect.suggested),
         fmt::format("{} % → {} %", percent(suspect.label_probability), percent(suspect.confidence))});
  }
  return {.galleries = {gallery}, .budget = kSuspectTiles, .most_each = kSuspectTiles};
}

}  // namespace

std::string audit_html(const Dataset& data, const Audit& audit) {
  View view = gallery_views(data, {{"duplicates", duplicate_galleries(data, audit.duplicates)},
                                   {"suspects", suspect_gallery(data, audit.suspects)}});
  view["verdict"] =
      fmt::format("{} of duplicates ({} across classes), {} and {}.", count_of(audit.duplicates.size(), "group"),
                  std::ranges::count(audit.duplicates, true, &DuplicateGroup::crosses_classes),
                  count_of(audit.suspects.size(), "suspect label"), count_of(data.skipped.size(), "unreadable file"));
  view["run"] = data_summary(data, number_classes(data.samples).classes.size());
  view["more_groups"] = audit.duplicates.size() > kDuplicateTiles / 2;
  return html_page("Data audit", "audit.html", std::move(view), data);
}

}  // namespace svmtool
