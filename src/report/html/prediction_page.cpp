#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/phrases.hpp"
#include "evaluation/metrics.hpp"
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

/// The page sets pictures apart by these, unless the user has a rule.
constexpr Abstention kUsualRule{.min_confidence = 0.7, .max_novelty = 2};
constexpr double kSure = 0.9;

/// The kinds of pile. A label's two make neighbouring galleries.
enum Kind : int { Unfamiliar, Unsure, Likely, Sure };

Kind kind_of(const Prediction& prediction, const Abstention& rule) {
  if (prediction.estimate || prediction.labels) return Sure;
  const std::string_view reason = rule.reason(prediction.confidence(), prediction.novelty);
  if (!reason.empty()) return reason == "uncertain" ? Unsure : Unfamiliar;
  return prediction.confidence().value_or(1) < kSure ? Likely : Sure;
}

/// Of several labels: the chance of the most doubtful decision.
double certainty_of(const Prediction& prediction) {
  double least = 1;
  for (const double probability : prediction.probabilities)
    least = std::min(least, std::max(probability, 1 - probability));
  return least;
}

/// What its pile is named for. Of several labels, the likeliest.
std::string label_of(const Prediction& prediction, const Model& model) {
  if (prediction.estimate) return "estimated";
  if (!prediction.labels) return model.classes().at(prediction.best);
  if (prediction.labels->empty()) return "(none)";
  return model.classes().at(
      std::ranges::max(*prediction.labels, {}, [&](ClassId label) { return prediction.probabilities[label]; }));
}

/// The lowest is shown first.
double rank_of(const Prediction& prediction, int kind) {
  if (prediction.estimate) return -prediction.estimate->value;
  if (prediction.labels) return certainty_of(prediction);
  if (prediction.finding) return -prediction.finding->score;
  return kind == Unfamiliar ? -prediction.novelty.value_or(0) : prediction.confidence().value_or(0);
}

Tile tile_of(const Prediction& prediction, std::size_t sample, int kind, const Model& model) {
  if (const std::optional<Finding>& finding = prediction.finding)
    return {.sample = sample, .caption = fmt::format("score {:.2f}", finding->score), .finding = &*finding};
  if (const std::optional<Estimate>& estimate = prediction.estimate)
    return {sample, number_to(estimate->value, estimate->interval.high - estimate->interval.low),
            range_text(estimate->interval)};
  if (prediction.labels)
    return {sample, answer_text(answer_of(prediction, model.classes()), 0),
            percent(certainty_of(prediction)) + " % confident"};
  const std::optional<double> confidence = prediction.confidence();
  return {.sample = sample,
          .caption = kind < Likely ? model.classes().at(prediction.best) + "?" : "",
          .detail = kind == Unfamiliar ? fmt::format("novelty {:.1f}", prediction.novelty.value_or(0))
                    : confidence       ? percent(*confidence) + " % confident"
                                       : ""};
}

std::string title_of(const std::string& label, int kind, const Model& model) {
  if (kind < Likely || !model.gives_confidence() || model.task() != Task::Classes) return label;
  return fmt::format("{}: {} {} %", label, kind == Sure ? "at least" : "under", percent(kSure, 0));
}

std::string counts_text(const std::map<std::string, std::size_t>& counts) {
  if (counts.size() > 12) return count_of(counts.size(), "label");
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [label, count] : counts) parts.push_back(fmt::format("{} {}", count, label));
  return join(parts, ", ");
}

}  // namespace

PredictionPage::PredictionPage(Model model, const Abstention& abstention, std::vector<std::string> inputs)
    : model_(std::move(model)),
      abstention_{abstention.min_confidence ? abstention.min_confidence : kUsualRule.min_confidence,
                  abstention.max_novelty ? abstention.max_novelty : kUsualRule.max_novelty},
      inputs_(std::move(inputs)) {}

void PredictionPage::add(const Answer& answer) {
  const Prediction& prediction = answer.prediction;
  if (prediction.failure) {
    if (++failed_ <= kMostSkippedListed) failures_.push_back({answer.sample.name(), prediction.failure->what()});
    return;
  }
  const Kind kind = kind_of(prediction, abstention_);
  Pile& pile = piles_[{kind, kind < Likely ? "" : label_of(prediction, model_)}];
  ++pile.count;
  const std::size_t room =
      kind < Likely
          ? kMostEach
          : std::clamp<std::size_t>(kMostTiles / std::max<std::size_t>(1, model_.classes().size()), 1, kMostEach);
  const auto place = std::ranges::upper_bound(pile.shown, rank_of(prediction, kind), {},
                                              [&](const Answer& other) { return rank_of(other.prediction, kind); });
  if (place == pile.shown.end() && pile.shown.size() == room) return;
  Answer& kept = *pile.shown.insert(place, answer);
  kept.prediction.scores = {};
  if (kept.sample.pixels) kept.sample.pixels = kept.sample.pixels->clone();  // A camera reuses its buffer.
  if (pile.shown.size() > room) pile.shown.pop_back();
}

std::string PredictionPage::html() const {
  std::vector<Sample> samples;
  std::map<std::string, GallerySection> sections;
  std::map<std::pair<std::string, int>, Gallery> labelled;
  std::map<std::string, std::size_t> counts;
  std::size_t answered = 0;
  for (const auto& [key, pile] : piles_) {
    const auto& [kind, label] = key;
    Gallery gallery{.title = title_of(label, kind, model_), .unlisted = pile.count - pile.shown.size()};
    for (const Answer& answer : pile.shown) {
      gallery.tiles.push_back(tile_of(answer.prediction, samples.size(), kind, model_));
      samples.push_back(answer.sample);
    }
    const char* apart = kind == Unsure ? "unsure" : "unfamiliar";
    if (kind < Likely) sections[apart] = {{gallery}, kMostEach, kMostEach};
    if (kind >= Likely) labelled[{label, kind}] = gallery;
    counts[kind < Likely ? std::string(apart) : label] += pile.count;
    answered += pile.count;
  }
  GallerySection& labels = sections["labels"] = {
      .budget = model_.finds_defects() ? kMostMapTiles : kMostTiles - 2 * kMostEach, .most_each = kMostEach};
  for (auto& entry : labelled) labels.galleries.push_back(std::move(entry.second));

  View view = gallery_views(samples, model_, sections);
  view["several"] = model_.task() == Task::MultiLabel;
  view["values"] = model_.task() == Task::Regression;
  view["maps"] = model_.finds_defects();
  view["min_confidence"] = short_number(100 * abstention_.min_confidence.value_or(0));
  view["max_novelty"] = short_number(abstention_.max_novelty.value_or(0));
  view["verdict"] = fmt::format("{}{}{}.{}", count_of(answered, model_.space().extractor ? "image" : "sample"),
                                counts.empty() ? "" : ": ", counts_text(counts),
                                failed_ == 0 ? "" : fmt::format(" {} failed.", count_of(failed_, "input")));
  return html_page({"Predictions", list_some(inputs_), model_line(model_)}, "predictions.html", view, failures_);
}

}  // namespace svmtool
