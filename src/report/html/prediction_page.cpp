#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/phrases.hpp"
#include "report/html/gallery.hpp"
#include "report/html/mustache.hpp"
#include "report/html/page_parts.hpp"
#include "report/text/wording.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kMostEach = 100;

/// The lowest is shown first.
double rank_of(const Answer& answer) {
  const Prediction& prediction = answer.prediction;
  return prediction.finding ? -prediction.finding->score : prediction.confidence().value_or(0);
}

Tile tile_of(const Prediction& prediction, std::size_t sample) {
  if (const std::optional<Finding>& finding = prediction.finding)
    return {.sample = sample, .caption = fmt::format("score {:.2f}", finding->score), .finding = &*finding};
  const std::optional<double> confidence = prediction.confidence();
  return {.sample = sample, .detail = confidence ? percent(*confidence) + " % confident" : ""};
}

}  // namespace

PredictionPage::PredictionPage(Model model, const Abstention& abstention)
    : model_(std::move(model)), abstention_(abstention) {}

void PredictionPage::add(const Answer& answer) {
  const Prediction& prediction = answer.prediction;
  if (prediction.failure) {
    if (++failed_ <= kMostSkippedListed) failures_.push_back({answer.sample.name(), prediction.failure->what()});
    return;
  }
  const std::string_view reason = abstention_.reason(prediction.confidence(), prediction.novelty);
  Pile& pile = piles_[reason.empty() ? model_.classes().at(prediction.best) : fmt::format("({})", reason)];
  ++pile.count;
  const std::size_t room = std::clamp<std::size_t>(kMostTiles / model_.classes().size(), 1, kMostEach);
  const auto place = std::ranges::upper_bound(pile.shown, rank_of(answer), {}, rank_of);
  if (place == pile.shown.end() && pile.shown.size() == room) return;
  Answer& kept = *pile.shown.insert(place, answer);
  kept.prediction.scores = {};
  if (kept.sample.pixels) kept.sample.pixels = kept.sample.pixels->clone();  // A camera reuses its buffer.
  if (pile.shown.size() > room) pile.shown.pop_back();
}

std::string PredictionPage::html() const {
  std::vector<Sample> samples;
  GallerySection section{.budget = model_.finds_defects() ? kMostMapTiles : kMostTiles, .most_each = kMostEach};
  std::vector<std::string> counts;
  std::size_t answered = 0;
  for (const auto& [label, pile] : piles_) {
    Gallery& gallery =
        section.galleries.emplace_back(Gallery{.title = label, .unlisted = pile.count - pile.shown.size()});
    for (const Answer& answer : pile.shown) {
      gallery.tiles.push_back(tile_of(answer.prediction, samples.size()));
      samples.push_back(answer.sample);
    }
    counts.push_back(fmt::format("{} {}", pile.count, label));
    answered += pile.count;
  }
  View view = gallery_views(samples, model_, {{"labels", section}});
  view["maps"] = model_.finds_defects();
  view["verdict"] = fmt::format("{}{}{}.{}", count_of(answered, model_.space().extractor ? "image" : "sample"),
                                counts.empty() ? "" : ": ",
                                counts.size() <= 12 ? join(counts, ", ") : count_of(counts.size(), "label"),
                                failed_ == 0 ? "" : fmt::format(" {} failed.", count_of(failed_, "input")));
  return html_page("Predictions", "predictions.html", view, failures_);
}

}  // namespace svmtool
