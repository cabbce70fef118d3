#include "tasks/classes/calibration.hpp"

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/statistics.hpp"

namespace svmtool {
namespace {

constexpr int kHalvings = 24;

double remap(const Calibration& calibration, double probability, double chance) {
  const std::vector<double>& xs = calibration.claimed;
  const std::vector<double>& ys = calibration.observed;
  const std::size_t next = std::ranges::upper_bound(xs, probability) - xs.begin();
  const double x0 = next == 0 ? chance : xs[next - 1];
  const double y0 = next == 0 ? chance : ys[next - 1];
  const double x1 = next == xs.size() ? 1 : xs[next];
  const double y1 = next == xs.size() ? 1 : ys[next];
  return x1 > x0 ? y0 + (y1 - y0) * (probability - x0) / (x1 - x0) : y1;
}

/// Drops the samples of folds that lacked a class: their scores say nothing about the final machines.
HeldOutScores usable_part(const HeldOutScores& all) {
  Indices rows = all_indices(all.labels.size());
  std::erase_if(rows, [&](std::size_t i) { return std::ranges::min(all.scores.row(i)) <= kNever; });
  return {select_rows(all.scores.view(), rows), select(all.labels, rows)};
}

/// The weighted log loss of softmax(sharpness x scores + shifts). As in Platt's method, the targets stop short of
/// certainty by about one sample's worth, so that a set without mistakes does not make the sharpness infinite.
class Likelihood {
 public:
  Likelihood(const HeldOutScores& data, std::span<const double> weights, std::vector<double> shifts)
      : data_(data), weights_(weights), shifts_(std::move(shifts)) {}

  struct Value {
    double loss = 0;
    double slope = 0;  ///< The derivative of the loss by the sharpness.
  };

  [[nodiscard]] Value at(double sharpness) const {
    const std::size_t classes = shifts_.size();
    const double doubt = 1 / static_cast<double>(data_.labels.size() + 2);
    Value value;
    std::vector<double> logits(classes);
    for (std::size_t i = 0; i < data_.labels.size(); ++i) {
      for (std::size_t c = 0; c < classes; ++c) logits[c] = sharpness * data_.scores(i, c) + shifts_[c];
      const std::vector<double> probabilities = softmax(logits, 1);
      const std::size_t top = argmax(logits);
      const double log_sum = logits[top] - std::log(probabilities[top]);
      for (std::size_t c = 0; c < classes; ++c) {
        const double target = c == data_.labels[i] ? 1 - doubt : doubt / static_cast<double>(classes - 1);
        value.loss += weights_[i] * target * (log_sum - logits[c]);
        value.slope += weights_[i] * (probabilities[c] - target) * data_.scores(i, c);
      }
    }
    return value;
  }

  /// The loss is convex, so bisection on its slope finds the minimum, here between 2^-16 and 2^16.
  [[nodiscard]] double best_sharpness() const {
    return std::exp2(root_of([&](double octaves) { return at(std::exp2(octaves)).slope; }, 16, 14));
  }

 private:
  const HeldOutScores& data_;
  std::span<const double> weights_;
  std::vector<double> shifts_;
};

/// Bayes' rule takes log(frequency) from each logit, but weighting C may have done part of that already. So the
/// strength of the correction is fitted together with the temperature.
FittedCalibration fit_softmax(const HeldOutScores& data, std::span<const double> weights,
                              std::span<const std::size_t> class_sizes, bool balanced) {
  const auto largest = static_cast<double>(std::ranges::max(class_sizes));
  std::vector<FittedCalibration> fits(balanced ? 13 : 1);
  std::vector<double> losses(fits.size());
  parallel_for(fits.size(), [&](std::size_t eighths) {
    std::vector<double> shifts;
    for (const std::size_t size : class_sizes) {
      shifts.push_back(static_cast<double>(eighths) / 8 * std::log(largest / std::max(1.0, static_cast<double>(size))));
    }
    const Likelihood likelihood(data, weights, shifts);
    const double sharpness = likelihood.best_sharpness();
    losses[eighths] = likelihood.at(sharpness).loss;
    for (double& shift : shifts) shift /= sharpness;
    fits[eighths] = {{1 / sharpness}, shifts};
  });
  return fits[std::ranges::min_element(losses) - losses.begin()];
}

struct Bin {
  double weight = 0;
  double claimed = 0;  ///< The weighted sums of the top probability, and of the right answers.
  double observed = 0;

  void add(const Bin& other) {
    weight += other.weight;
    claimed += other.claimed;
    observed += other.observed;
  }
};

/// Isotonic regression of accuracy on confidence, over bins large enough to be more than noise.
void fit_remap(const HeldOutScores& data, std::span<const double> weights, FittedCalibration& fit) {
  constexpr std::size_t kMinPerBin = 200;
  constexpr std::size_t kMaxCalibrationBins = 12;
  constexpr double kTrustInSoftmax = 0.05;
  const std::size_t count = data.labels.size();
  const std::size_t bin_count = std::min(kMaxCalibrationBins, count / kMinPerBin);
  if (bin_count < 3) return;

  std::vector<Bin> samples;
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<double> scores = fit.offsets;
    for (std::size_t c = 0; c < scores.size(); ++c) scores[c] += data.scores(i, c);
    const double claimed = std::ranges::max(softmax(scores, 1 / fit.calibration.temperature));
    const double right = argmax(scores) == data.labels[i] ? 1 : 0;
    samples.push_back({weights[i], weights[i] * claimed, weights[i] * std::lerp(right, claimed, kTrustInSoftmax)});
  }
  std::ranges::stable_sort(samples, {}, [](const Bin& sample) { return sample.claimed / sample.weight; });

  std::vector<Bin> bins;
  for (std::size_t b = 0; b < bin_count; ++b) {
    Bin bin;
    for (std::size_t i = count * b / bin_count; i < count * (b + 1) / bin_count; ++i) bin.add(samples[i]);
    const auto out_of_order = [&](const Bin& last) {
      return last.observed / last.weight >= bin.observed / bin.weight ||
             last.claimed / last.weight >= bin.claimed / bin.weight;
    };
    for (; !bins.empty() && out_of_order(bins.back()); bins.pop_back()) bin.add(bins.back());
    bins.push_back(bin);
  }
  const double chance = 1 / static_cast<double>(fit.offsets.size());
  for (const Bin& bin : bins) {
    if (bin.observed / bin.weight <= chance || bin.observed >= bin.weight || bin.claimed >= bin.weight) continue;
    fit.calibration.claimed.push_back(bin.claimed / bin.weight);
    fit.calibration.observed.push_back(bin.observed / bin.weight);
  }
}

}  // namespace

std::vector<double> softmax(std::span<const double> scores, double sharpness) {
  const double top = std::ranges::max(scores);
  std::vector<double> probabilities(scores.size());
  double sum = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) sum += probabilities[i] = std::exp(sharpness * (scores[i] - top));
  for (double& probability : probabilities) probability /= sum;
  return probabilities;
}

std::vector<double> Calibration::probabilities(std::span<const double> scores) const {
  std::vector<double> result = softmax(scores, 1 / temperature);
  const double top = std::ranges::max(result);
  if (claimed.empty() || top == 1) return result;

  // The largest probability rises with the sharpness, so bisection finds the one that gives the target.
  const double target = remap(*this, top, 1 / static_cast<double>(scores.size()));
  double octaves = 0;
  for (int halvings = 0; halvings < kHalvings; ++halvings) {
    octaves += std::ldexp(std::ranges::max(result) < target ? 4 : -4, -halvings);
    result = softmax(scores, std::exp2(octaves) / temperature);
  }
  return result;
}

Symbol Calibration::probabilities(const Symbol& scores, std::size_t classes) const {
  Graph& graph = *scores.graph;
  const Symbol logits = scores / temperature;
  Symbol result = logits.apply("Softmax");
  if (claimed.empty()) return result;

  // The broken line is a sum of ramps, one for each of its pieces.
  const double chance = 1 / static_cast<double>(classes);
  std::vector<double> starts{chance};
  std::vector<double> widths;
  std::vector<double> rises;
  for (std::size_t i = 0; i <= claimed.size(); ++i) {
    if (i < claimed.size()) starts.push_back(claimed[i]);
    widths.push_back(std::max(1e-12, (i < claimed.size() ? claimed[i] : 1) - starts[i]));
    rises.push_back((i < claimed.size() ? observed[i] : 1) - (i == 0 ? chance : observed[i - 1]));
  }
  const Symbol ramps =
      ((result.reduce("ReduceMax", 1) - graph.constant(starts)) / graph.constant(widths)).apply("Clip", {0, 1});
  const Symbol target = (ramps * graph.constant(rises)).reduce("ReduceSum", 1) + chance;
  Symbol sharpness = scores.scalar(1);
  for (int halvings = 0; halvings < kHalvings; ++halvings) {
    const double step = std::exp2(std::ldexp(4, -halvings));
    sharpness = sharpness * where_greater(target, result.reduce("ReduceMax", 1), step, 1 / step);
    result = (logits * sharpness).apply("Softmax");
  }
  return result;
}

double Calibration::largest_probability(std::span<const double> scores) const {
  const double top = std::ranges::max(scores);
  double sum = 0;
  std::size_t rivals = 0;
  for (const double score : scores) {
    const auto gap = static_cast<float>((score - top) / temperature);
    sum += std::exp(gap);
    rivals += gap > -0.0625F ? 1 : 0;
  }
  if (claimed.empty()) return 1 / sum;
  // So near a tie, no sharpness within the bisection's reach may give the target.
  if (rivals > 1) return std::ranges::max(probabilities(scores));
  return remap(*this, 1 / sum, 1 / static_cast<double>(scores.size()));
}

FittedCalibration calibrate(const HeldOutScores& held_out, std::span<const std::size_t> class_sizes, bool balanced) {
  const HeldOutScores data = usable_part(held_out);
  if (data.labels.empty()) return {{}, std::vector<double>(class_sizes.size())};
  const std::vector<double> weights = sample_weights(data.labels, class_sizes.size(), balanced);
  FittedCalibration fit = fit_softmax(data, weights, class_sizes, balanced);
  fit_remap(data, weights, fit);
  return fit;
}

}  // namespace svmtool
