#include "tuning/tuner.hpp"

#include <atomic>
#include <numeric>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "data/targets.hpp"
#include "features/cache.hpp"
#include "features/descriptors/descriptor.hpp"
#include "nn/adapted_network.hpp"
#include "nn/hub.hpp"
#include "nn/pooling.hpp"
#include "tuning/augmentation.hpp"
#include "tuning/checkpoint.hpp"
#include "tuning/linear_head.hpp"
#include "tuning/symmetry.hpp"

// The adapters and a linear head descend together by AdamW, on batches of augmented images. Each image of a batch goes
// forwards and backwards on one thread, into a gradient of its own.
namespace svmtool {
namespace {

constexpr std::size_t kMaxValidated = 250;
constexpr std::size_t kMaxRestarts = 3;
/// The held-out error is measured, and the state is kept, after each stretch of at most this many steps.
constexpr std::size_t kLongestStretch = 96;

/// The key of a run's checkpoint. It includes `to_beat`: if a run that may stop early could resume one that may not,
/// the cache would decide the result.
std::string describe_run(const LabelledData& data, const Recipe& recipe, const TrainingOptions& options) {
  if (!options.tuning.resumable) return "";
  Hasher samples;
  for (const Indices* rows : {&recipe.tuned, &recipe.held_out}) {
    for (const std::size_t row : *rows) {
      const Sample& sample = data.features.samples[row];
      samples.add(fmt::format("{} {} {}\n", sample.content, data.related.units[row], target_text(sample.target)));
    }
  }
  return fmt::format("{} {} {} {} {} {} {} {} {} {}", cache_settings(recipe.settings), data.task.name,
                     fmt::join(data.names, "\n"), samples.value(), recipe.tuned.size(), recipe.steps,
                     recipe.rate.value_or(0), options.seed, options.balanced,
                     options.tuning.flips ? flips_name(*options.tuning.flips) : "") +
         (recipe.to_beat ? fmt::format(" {}", *recipe.to_beat) : "");
}

Indices joined(Indices first, const Indices& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Tuner {
 public:
  Tuner(const LabelledData& data, const Recipe& recipe, const TrainingOptions& options, std::size_t workers,
        Observer& observer)
      : data_(data),
        recipe_(recipe),
        options_(options),
        observer_(observer),
        frozen_(loader_.get(recipe.network(), std::nullopt, observer)),
        network_(frozen_),
        tapes_(workers, network_.make_tape()),
        images_(data.features.samples, recipe.settings.decode, recipe.network().side),
        rows_(joined(recipe.tuned, recipe.held_out)),
        validation_(Random(options.seed).sample(positions_from(recipe.tuned.size()), kMaxValidated)),
        targets_(data.targets->training_part(rows_)),
        weights_(sample_weights(select(data.strata, recipe.tuned), data.stratum_count, data.weighs_strata(options))),
        gradients_(kTuningBatch + 1, adapter_size(recipe.network().shape)),
        head_(probed_head()),
        checkpoint_(describe_run(data, recipe, options)) {}

  std::optional<TunedAdapters> run() {
    begin();
    const std::size_t stretches = std::max<std::size_t>(6, (recipe_.steps + kLongestStretch - 1) / kLongestStretch);
    const std::size_t stretch = (recipe_.steps + stretches - 1) / stretches;
    std::optional<Progress> progress;
    while (state_.step < recipe_.steps) {
      if (recipe_.to_beat && should_stop_early(*recipe_.to_beat)) break;
      if (!progress || state_.step == 0) progress.emplace(observer_, "tuning", recipe_.steps - state_.step);
      observer_.status(fmt::format("held-out {} {}", data_.task.unit.noun, data_.task.unit.amount(state_.error)));
      if (run_stretch(std::min(state_.step + stretch, recipe_.steps), *progress)) {
        state_.least_error = std::min(state_.least_error, state_.error);
      } else {
        restart();
      }
      checkpoint_.save(state_, observer_);
    }
    if (state_.step == recipe_.steps) return TunedAdapters{network_.adapters(), state_.flips};
    if (progress) progress->advance(recipe_.steps - state_.step);
    return std::nullopt;
  }

 private:
  [[nodiscard]] Indices positions_from(std::size_t first) const {
    Indices positions(rows_.size() - first);
    std::iota(positions.begin(), positions.end(), first);
    return positions;
  }

  /// Calls `body(i, tape)` for each i below `count`, with a tape that no other thread has.
  void with_tapes(std::size_t count, const std::function<void(std::size_t, AdaptedNetwork::Tape&)>& body) {
    std::atomic<std::size_t> next = 0;
    parallel_for(tapes_.size(), [&](std::size_t worker) {
      for (std::size_t i = next++; i < count; i = next++) body(i, tapes_[worker]);
    });
  }

  LinearHead probed_head() {
    const Indices positions = Random(options_.seed).sample(all_indices(recipe_.tuned.size()), kMaxProbed);
    const Indices rows = select(recipe_.tuned, positions);
    const FeatureSpace& space = data_.features.space;
    const bool are_at_hand = network_of(space)->side == recipe_.network().side && !network_of(space)->adapters;
    const std::size_t offset = select_subspace(space, parse_feature_set("network")).offsets.front();
    Matrix<float> features(rows.size(), kPooledBlocks * recipe_.network().shape.width);
    Progress progress(observer_, "preparing to tune", rows.size());
    const auto describe_one = [&](std::size_t i) {
      if (are_at_hand) {
        std::ranges::copy(data_.features.vectors.row(rows[i]).subspan(offset, features.cols()), &features(i, 0));
      } else {
        std::ranges::copy(describe_with_network(frozen_, images_.get(rows[i])), &features(i, 0));
      }
      progress.advance();
    };
    parallel_for(rows.size(), describe_one, tapes_.size());
    return {features, *targets_->subset(positions), data_.task.score_size, progress};
  }

  void begin() {
    const Matrix<float> blanks = head_.mean_features(validation_.size());
    Matrix<double> guesses = head_.scores(blanks, head_.initial_weights());
    for (std::size_t i = 0; i < validation_.size(); ++i)
      guessing_loss_ +=
          targets_->descent_loss(validation_[i], guesses.row(i)) / static_cast<double>(validation_.size());

    const std::optional<TuningState> kept = checkpoint_.load(gradients_.cols(), head_.initial_weights().size());
    if (kept) {
      state_ = *kept;
      network_.set(state_.adapters.parameters);
    } else {
      state_.flips = options_.tuning.flips
                         ? *options_.tuning.flips
                         : safe_flips(data_, recipe_.tuned, frozen_, images_, options_.seed, observer_);
      rewind();
      state_.first_error = state_.error = held_out_error();
      state_.rate = recipe_.rate.value_or(learning_rate(state_.first_error, error_of(blanks)));
    }
    observer_.note(
        fmt::format("tuning the network on {} at {} pixels a side, for {:.2f} epochs, with flips: {}{}",
                    count_of(recipe_.tuned.size(), data_.features.noun()), recipe_.network().side, recipe_.epochs(),
                    flips_name(state_.flips),
                    kept ? fmt::format("; an earlier run did {} % of that", 100 * state_.step / recipe_.steps) : ""));
  }

  /// The standard error of the frozen network's held-out error.
  [[nodiscard]] double standard_error() const { return data_.task.unit.noise(state_.first_error, validation_.size()); }

  /// While the training images are still being learned, the held-out error swings too much to judge by.
  [[nodiscard]] bool should_stop_early(double to_beat) const {
    return 2 * state_.step >= recipe_.steps && state_.loss < 0.1 * guessing_loss_ &&
           state_.least_error >= std::max(to_beat, state_.first_error - standard_error());
  }

  void rewind() {
    state_.step = 0;
    state_.error = state_.first_error;
    state_.least_error = std::numeric_limits<double>::max();
    state_.adapters = Adam(network_.initial_parameters(options_.seed));
    state_.head = Adam(head_.initial_weights());
    network_.set(state_.adapters.parameters);
  }

  void restart() {
    if (++state_.restarts > kMaxRestarts)
      throw Error("tuning diverges even at a low learning rate", "use `features` deep");
    observer_.note("tuning has diverged, and starts again at a third of the learning rate");
    state_.rate /= 3;
    rewind();
  }

  /// Returns false if the run has diverged: it does clearly worse than the frozen network, both on the training images
  /// and on the held-out ones. The last try is given up only if its numbers overflow.
  bool run_stretch(std::size_t end, Progress& progress) {
    const bool is_first = state_.step == 0;
    std::vector<double> losses;
    for (; state_.step < end; ++state_.step, progress.advance()) {
      if (!std::isfinite(losses.emplace_back(take_step()))) return false;
    }
    const auto mean_loss = [&](std::size_t count) { return mean_and_deviation(std::span(losses).first(count)).first; };
    if (is_first) state_.first_loss = mean_loss(std::min<std::size_t>(losses.size(), 8));
    state_.loss = mean_loss(losses.size());
    state_.error = held_out_error();
    return std::isfinite(state_.error) && (state_.restarts == kMaxRestarts ||
                                           state_.loss <= std::min(1.25 * state_.first_loss, 0.9 * guessing_loss_) ||
                                           state_.error <= state_.first_error + 3 * standard_error());
  }

  /// The linear head's error on the validation images, with the adapters as they are.
  double held_out_error() {
    Matrix<float> features(validation_.size(), kPooledBlocks * recipe_.network().shape.width);
    with_tapes(validation_.size(), [&](std::size_t i, AdaptedNetwork::Tape& tape) {
      std::ranges::copy(network_.forward(images_.get(rows_[validation_[i]]), tape), &features(i, 0));
      throw_if_cancelled(observer_);
    });
    return error_of(features);
  }

  [[nodiscard]] double error_of(const Matrix<float>& validation_features) const {
    const TargetsPointer targets = targets_->subset(validation_);
    return targets->error(targets->mistakes(head_.scores(validation_features, state_.head.parameters)),
                          options_.balanced);
  }

  /// The position among the tuned rows of the image that is shown as view number `view` of the run.
  std::size_t position_of(std::size_t view) {
    const std::size_t count = recipe_.tuned.size();
    if (order_.empty() || epoch_ != view / count) {
      epoch_ = view / count;
      order_ = all_indices(count);
      Random(options_.seed + epoch_).shuffle(order_);
    }
    return order_[view % count];
  }

  /// Descends on one batch, and returns its mean loss.
  double take_step() {
    // Importance sampling: most images are soon learned, and their backward pass would change little. If the gradient
    // of an image's scores is shorter than this, the pass runs only by chance, and is weighted up to stay unbiased.
    constexpr double kShortGradient = 0.25;
    const std::size_t first = state_.step * kTuningBatch;
    Indices positions;
    for (std::size_t i = 0; i < kTuningBatch; ++i) positions.push_back(position_of(first + i));
    // The last views come close to the images themselves, which are what the model will meet.
    const double fading = std::min(1.0, 0.4 + 2 * (1 - share(state_.step, recipe_.steps)));
    const Augmentation augmentation{recipe_.network().side, state_.flips, data_.task.distortion * fading};

    Matrix<float> features(kTuningBatch, kPooledBlocks * recipe_.network().shape.width);
    Matrix<double> grad_scores(kTuningBatch, targets_->score_count());
    std::vector<double> losses(kTuningBatch);
    std::vector<std::span<const float>> gradients(kTuningBatch);
    with_tapes(kTuningBatch, [&](std::size_t i, AdaptedNetwork::Tape& tape) {
      Random random(hash_bytes(std::to_string(first + i), options_.seed));
      const cv::Mat view = augmented(images_.get(recipe_.tuned[positions[i]]), augmentation, random);
      std::ranges::copy(network_.forward(view, tape), &features(i, 0));
      Matrix<double> scores = head_.scores(features.view().row_range(i, 1), state_.head.parameters);
      const std::span<double> gradient = scores.values();
      losses[i] = targets_->descent_loss(positions[i], gradient);
      for (double& slope : gradient) slope *= weights_[positions[i]] / kTuningBatch;
      std::ranges::copy(gradient, &grad_scores(i, 0));
      const double length =
          kTuningBatch * std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
      const double chance = std::min(1.0, length / kShortGradient);
      if (!(random.uniform() < chance)) return;
      for (double& slope : gradient) slope /= chance;
      network_.backward(head_.feature_gradient(gradient, state_.head.parameters), tape, gradients_.row(i));
      gradients[i] = gradients_.row(i);
    });
    std::erase_if(gradients, [](std::span<const float> gradient) { return gradient.empty(); });
    const double square = sum_gradients(gradients, gradients_.row(kTuningBatch));
    if (!std::isfinite(square)) return square;

    const double rate = state_.rate * rate_share(state_.step, recipe_.steps);
    constexpr double kDecay = 0.02;
    const double gain = 1 / std::max(1.0, std::sqrt(square));  // Clips the gradient to a norm of 1.
    state_.adapters.descend(gradients_.row(kTuningBatch), {state_.step, rate, kDecay, gain});
    state_.head.descend(head_.weight_gradient(features, grad_scores).values(), {state_.step, rate / 10, kDecay, gain});
    network_.set(state_.adapters.parameters);
    return mean_and_deviation(losses).first;
  }

  const LabelledData& data_;
  const Recipe& recipe_;
  const TrainingOptions& options_;
  Observer& observer_;
  LazyTransformer loader_;
  const Transformer& frozen_;
  AdaptedNetwork network_;
  std::vector<AdaptedNetwork::Tape> tapes_;
  TuningImages images_;
  Indices rows_;        ///< The tuned rows, and then the held-out ones. `targets_` are in this order.
  Indices validation_;  ///< The positions in `rows_` of the held-out images on which the error is measured.
  TargetsPointer targets_;
  std::vector<double> weights_;  ///< One for each tuned row.
  Matrix<float> gradients_;      ///< A row for each image of a batch, and a last one for their sum.
  LinearHead head_;
  Checkpoint checkpoint_;
  TuningState state_;
  double guessing_loss_ = 0;  ///< The loss of scores that ignore the image.
  Indices order_;
  std::size_t epoch_ = 0;  ///< The one that `order_` is for.
};

}  // namespace

std::optional<TunedAdapters> tune_adapters(const LabelledData& data, const Recipe& recipe,
                                           const TrainingOptions& options, std::size_t spare, Observer& observer) {
  const std::size_t fitting = 1 + spare / 2 / AdaptedNetwork::tape_bytes(recipe.network());
  return Tuner(data, recipe, options, std::min({thread_count(), kTuningBatch, fitting}), observer).run();
}

}  // namespace svmtool
