#include "learning/threshold.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/indices.hpp"
#include "base/statistics.hpp"

namespace svmtool {

std::size_t samples_to_promise(double rate) { return static_cast<std::size_t>(std::ceil(1 / rate - 1e-9)) - 1; }

double upper_bound_at(std::vector<double> scores, double rate) {
  std::ranges::sort(scores, std::greater());
  const double gaps = rate * static_cast<double>(scores.size() + 1);
  if (scores.size() >= samples_to_promise(rate))
    return scores[std::clamp<std::size_t>(static_cast<std::size_t>(gaps + 1e-9), 1, scores.size()) - 1];
  // The tail's scale is the mean excess of the upper half over the rest.
  const std::size_t half = scores.size() / 2;
  if (half == 0) return scores.front();
  const double scale =
      std::accumulate(scores.begin(), scores.begin() + half, 0.0) / static_cast<double>(half) - scores[half];
  return scores.front() - scale * std::log(gaps);
}

double upper_bound_at(const std::vector<double>& scores, std::span<const std::size_t> units, double rate) {
  return std::max(upper_bound_at(select(scores, first_of_each(units)), rate), upper_bound_at(scores, rate));
}

void require_valid_rate(std::string_view setting, double rate) {
  if (rate >= 1e-6 && rate < 1) return;
  throw UsageError(fmt::format("`{}` must be at least 0.000001 and below 1, not {}", setting, rate),
                   "give a share, such as 0.05 for 5 %");
}

Alarm alarm_for_miss_rate(const HeldOutScores& held_out, const Indices& units, ClassId positive, double rate) {
  // A miss is a low score, so the bound is on its negative. A fold that lacked a class says nothing.
  std::vector<double> lows;
  Indices their_units;
  for (std::size_t i = 0; i < held_out.labels.size(); ++i) {
    const double score = held_out.scores(i, positive);
    if (held_out.labels[i] != positive || std::abs(score) >= -kNever) continue;
    lows.push_back(-score);
    their_units.push_back(units[i]);
  }
  if (lows.empty()) {
    throw Error("no sample of the positive class could be held out, so there is nothing to set `miss_rate` on",
                "add samples or groups to it");
  }
  const double threshold = std::nextafter(-upper_bound_at(lows, their_units, rate), -HUGE_VAL);
  std::size_t others = 0;
  std::size_t flagged = 0;
  for (std::size_t i = 0; i < held_out.labels.size(); ++i) {
    if (held_out.labels[i] == positive) continue;
    ++others;
    if (held_out.scores(i, positive) > threshold) ++flagged;
  }
  return {positive, threshold, rate, first_of_each(their_units).size(),
          others > 0 ? std::optional(share(flagged, others)) : std::nullopt};
}

void warn_of_few_positives(const Alarm& alarm, Observer& observer) {
  if (!alarm.rate || alarm.held_out >= samples_to_promise(*alarm.rate)) return;
  observer.warning({fmt::format(
      "too few samples to promise `miss_rate` {}: that takes {} unrelated ones of the positive class, and the "
      "threshold is an estimate from {}",
      *alarm.rate, samples_to_promise(*alarm.rate), alarm.held_out)});
}

}  // namespace svmtool
