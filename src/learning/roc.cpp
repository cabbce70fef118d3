#include "learning/roc.hpp"

#include <cmath>

#include "base/indices.hpp"

namespace svmtool {
namespace {

/// A number of few decimals, for a person to type, that is at least `low` and below `high`.
double round_between(double low, double high) {
  double scale = 100;
  for (int decimals = 2; decimals < 16; ++decimals, scale *= 10) {
    const double rounded = std::round((low + high) / 2 * scale) / scale + 0.0;  // The sum turns -0 into 0.
    if (rounded >= low && rounded < high) return rounded;
  }
  return low;
}

/// Joins the tallies of equal scores, and puts the highest score first.
std::vector<ScoreCount> merged(std::vector<ScoreCount> tallies) {
  std::ranges::sort(tallies, std::greater(), &ScoreCount::score);
  std::vector<ScoreCount> steps;
  for (const ScoreCount& tally : tallies) {
    if (tally.positives + tally.negatives == 0) continue;
    if (steps.empty() || steps.back().score != tally.score) steps.push_back({tally.score});
    steps.back().positives += tally.positives;
    steps.back().negatives += tally.negatives;
  }
  return steps;
}

}  // namespace

std::optional<Roc> roc_curve(std::vector<ScoreCount> tallies) {
  const std::vector<ScoreCount> steps = merged(std::move(tallies));
  ScoreCount all;
  for (const ScoreCount& step : steps) all = {0, all.positives + step.positives, all.negatives + step.negatives};
  if (all.positives == 0 || all.negatives == 0) return std::nullopt;

  constexpr double kBeyond = 0.02;
  Roc roc{{{round_between(steps.front().score, steps.front().score + kBeyond), 0, 1}}};
  ScoreCount flagged;
  for (std::size_t s = 0; s < steps.size(); ++s) {
    const ScoreCount& step = steps[s];
    roc.auroc += step.negatives * (flagged.positives + step.positives / 2);
    flagged = {0, flagged.positives + step.positives, flagged.negatives + step.negatives};
    roc.average_precision += step.positives * flagged.positives / (flagged.positives + flagged.negatives);
    const bool last = s + 1 == steps.size();
    roc.points.push_back({round_between(last ? step.score - kBeyond : steps[s + 1].score, step.score),
                          flagged.negatives / all.negatives, (all.positives - flagged.positives) / all.positives});
  }
  roc.auroc /= all.positives * all.negatives;
  roc.average_precision /= all.positives;
  return roc;
}

std::vector<RocPoint> operating_points(const Roc& roc) {
  const std::vector<RocPoint>& points = roc.points;
  std::set<std::size_t> chosen;
  for (const double rate : {0.0, 0.001, 0.01, 0.02, 0.05, 0.1, 0.2}) {
    chosen.insert(std::ranges::upper_bound(points, rate, {}, &RocPoint::false_alarm_rate) - points.begin() - 1);
    chosen.insert(std::ranges::lower_bound(points, rate, std::greater(), &RocPoint::miss_rate) - points.begin());
  }
  return select(points, Indices(chosen.begin(), chosen.end()));
}

}  // namespace svmtool
