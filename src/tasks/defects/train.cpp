#include <fmt/format.h>

#include <iterator>

#include "base/indices.hpp"
#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/statistics.hpp"
#include "data/groups.hpp"
#include "document/wording.hpp"
#include "learning/threshold.hpp"
#include "svmtool/good_parts.hpp"
#include "tasks/defects/coreset.hpp"
#include "tasks/defects/good_labels.hpp"
#include "tasks/defects/head.hpp"

// Every image gives patches to the memory, and is then scored against that memory without its own patches and those
// of its relatives. So none is lost to a hold-out, and the threshold rests on all.
namespace svmtool {
namespace {

constexpr std::size_t kMinImages = 4;
constexpr double kRoundingError = 1e-3;  // The error in a distance between 8-bit tokens.
constexpr std::size_t kMaxGoodImages = 50'000;

void require_enough(std::size_t images) {
  if (images >= kMinImages) return;
  throw Error(fmt::format("learning from good parts needs at least {} readable pictures, not {}", kMinImages, images),
              "add pictures of good parts");
}

FeatureSpace patch_space(const FeatureOptions& asked, Observer& observer) {
  constexpr int kLongestUnreduced = 8;  // Times the network's side, which is enough for images up to 21:1.
  ExtractorSettings settings{.network = choose_network(asked.network.value_or(kDefaultNetwork), observer)};
  NetworkSettings& network = settings.network.value();
  network.side = asked.network_side.value_or(kGoodPartsPatches * static_cast<int>(network.shape.patch));
  validate(network);
  settings.decode.max_side = kLongestUnreduced * network.side;
  settings = with_options(settings, asked);
  // A limit that was lowered to weed the training data should not refuse images later.
  settings.decode.max_pixels = std::max(settings.decode.max_pixels, kDefaultMaxPixels);
  return image_space(parse_feature_set("network"), settings);
}

Vectors mean_token(const Tokens& tokens) {
  Vectors mean(1, tokens.cols());
  const std::span<float> sums = mean.row(0);
  for (std::size_t patch = 0; patch < tokens.rows(); ++patch) {
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += static_cast<float>(tokens(patch, j));
  }
  for (float& sum : sums) sum /= static_cast<float>(tokens.rows());
  return mean;
}

/// Whether the patches of image `other` are held out while image `scored` is scored.
using HoldOut = std::function<bool(std::size_t scored, std::size_t other)>;

/// One training: what it has read, and the memory that it may use.
class Learner {
 public:
  Learner(const ExtractorSettings& settings, std::size_t images, const GoodPartsOptions& options, Observer& observer)
      : extractor_(settings), options_(options), extracting_(options.loading.features), observer_(observer) {
    constexpr std::size_t kLargestPool = 16 * PatchMemory::kCapacity;
    const std::size_t size = token_size(extractor_.network());
    const std::size_t most = most_patches(extractor_.network());
    const std::size_t each = Coreset::bytes_each(size);
    const std::size_t budget = options.loading.memory.bytes;
    const std::size_t fixed = 3 * PatchMemory::kCapacity * size + images * 2 * size * sizeof(float);
    const std::size_t wanted = std::min(kLargestPool, images * most);
    const std::size_t least = std::min(2 * PatchMemory::kCapacity, wanted);
    require_memory("learning from " + count_of(images, "picture"), extractor_.workspace(1) + fixed + least * each,
                   budget);
    // The pool comes before the threads, so that the model does not depend on their number.
    const std::size_t pool = std::min(wanted, (budget - extractor_.workspace(1) - fixed) / each);
    if (pool < wanted)
      observer.note("the memory budget leaves less room to choose patches in, which can change the model a little");
    threads_ = extractor_.threads_within(budget, fixed + pool * each);
    extracting_.memory = {budget, fixed + pool * each};
    extracting_.fingerprints = true;
    coreset_.emplace(PatchMemory::kCapacity, pool, size, options.seed, observer);
  }

  /// Returns the mean token of each image that could be read. The others move to `skipped`.
  Vectors read(Dataset& images) {
    std::vector<std::optional<Tokens>> batch(PatchExtractor::kBatchEach * threads_);
    Vectors means(0, token_size(extractor_.network()));
    std::vector<Reading> all;
    const auto visit = [&](std::size_t position, ImagePatches& patches) {
      batch[position % batch.size()] = std::move(patches.tokens);
    };
    const auto receive = [&](std::size_t /*first*/, std::span<Reading> readings) {
      all.insert(all.end(), readings.begin(), readings.end());
      for (std::optional<Tokens>& tokens : batch) {
        if (!tokens) continue;
        coreset_->add(means.rows(), *tokens);
        means.append(mean_token(*tokens));
        tokens.reset();
      }
    };
    extractor_.extract(images.samples, extracting_, threads_, visit, receive, "reading images", observer_);
    keep_readable(images, all, extractor_.settings().decode, options_.loading.strict, observer_);
    return means;
  }

  /// Fills the memory of `head` from all images but those `left_out`, which ascend.
  void learn(const Indices& left_out, GoodPartsHead& head) {
    coreset_->remove(left_out);
    Coreset::Choice choice = coreset_->choose();
    head.memory = std::make_shared<const PatchMemory>(std::move(choice.tokens));
    owners_ = std::move(choice.images);
  }

  /// For each of `hold_outs`, each image's distance from the memory while the patches of those images that it holds
  /// out are gone. It is 0 if no patch is left.
  std::vector<std::vector<double>> distances(std::span<const Sample> samples, const PatchMemory& memory,
                                             const std::vector<HoldOut>& hold_outs) {
    std::vector distances(hold_outs.size(), std::vector<double>(samples.size()));
    const auto score = [&](std::size_t i, MatrixView<const std::int8_t> tokens) {
      for (std::size_t h = 0; h < hold_outs.size(); ++h) {
        Indices gone = all_indices(owners_.size());
        std::erase_if(gone, [&](std::size_t patch) { return !hold_outs[h](i, owners_[patch]); });
        if (gone.size() < owners_.size())
          distances[h][i] = image_distance(memory.distances(tokens, gone), extractor_.network());
      }
    };
    // The pool of a large set no longer has the first images, which are read again.
    Indices absent = all_indices(samples.size());
    std::erase_if(absent, [&](std::size_t i) { return coreset_->tokens_of(i).rows > 0; });
    const auto require_read = [&](std::size_t first, std::span<Reading> readings) {
      for (std::size_t i = 0; i < readings.size(); ++i) {
        const Sample& sample = samples[absent[first + i]];
        if (readings[i].content != sample.content)
          throw Error(printable(sample.name()) + " changed during training", "train again");
      }
    };
    extractor_.extract(
        select(samples, absent), extracting_, threads_,
        [&](std::size_t i, const ImagePatches& patches) { score(absent[i], patches.tokens); }, require_read,
        "scoring held-out pictures", observer_);
    Progress progress(observer_, "scoring held-out pictures", samples.size());
    parallel_for(samples.size(), [&](std::size_t i) {
      if (coreset_->tokens_of(i).rows > 0) score(i, coreset_->tokens_of(i));
      progress.advance();
    });
    return distances;
  }

  [[nodiscard]] const PatchExtractor& extractor() const { return extractor_; }

 private:
  PatchExtractor extractor_;
  const GoodPartsOptions& options_;
  PassOptions extracting_;
  Observer& observer_;
  std::size_t threads_ = 1;
  std::optional<Coreset> coreset_;
  Indices owners_;  ///< The image that each patch of the memory came from.
};

/// The images' labels are folders, which have no say in who is related.
Related related_parts(std::vector<Sample> samples, const Vectors& mean_tokens) {
  for (Sample& sample : samples) sample.target = {};
  Related related = find_related(samples, source_of(mean_tokens));
  if (related.summary.groups > 1) return related;
  throw Error("all pictures are copies or of one group, so none can be held out to set the threshold on",
              "add pictures of other good parts");
}

/// Holds out an image's own unit, and the units that overlap it.
HoldOut relatives(const Related& related) {
  std::set<std::pair<std::size_t, std::size_t>> overlaps;
  for (const auto& [a, b] : related.copies.overlaps) overlaps.emplace(related.units[a], related.units[b]);
  return [&units = related.units, overlaps](std::size_t scored, std::size_t other) {
    return units[scored] == units[other] || overlaps.contains({units[scored], units[other]});
  };
}

/// Some good images are above the threshold by design. A suspect is far beyond the others: past Tukey's outer fence,
/// which a few defects hardly move. Each of `units` has one say in the quartiles. The suspects ascend.
Indices find_suspects(const std::vector<double>& distances, const Indices& units) {
  constexpr double kMinRatio = 1.5;  // A suspect is this far above the median: a few images may hardly spread.
  std::vector<double> values = select(distances, first_of_each(units));
  if (values.size() <= kMinImages) return {};
  std::ranges::sort(values);
  const double lower = values[values.size() / 4];
  const double upper = values[values.size() - 1 - values.size() / 4];
  const double limit = std::max(upper + 3 * (upper - lower), kMinRatio * std::max(kRoundingError, median(values)));
  Indices suspects = all_indices(distances.size());
  std::erase_if(suspects, [&](std::size_t i) { return distances[i] <= limit; });
  return suspects;
}

/// Fills the memory of `head`, and returns each image's held-out distance from it. A defect among the good images
/// would be learned as good, and among few parts would set the threshold above all other defects. So it learns again
/// without the `suspects`, which may uncover more that they had covered.
std::vector<double> learn_without_suspects(Learner& learner, std::span<const Sample> samples, const Related& related,
                                           bool checks_folders, GoodPartsHead& head, Indices& suspects) {
  constexpr int kMaxRounds = 3;
  std::vector<HoldOut> hold_outs{relatives(related)};
  const Indices folders = outermost_folders(samples);
  if (checks_folders) {
    hold_outs.emplace_back([&folders, own = hold_outs.front()](std::size_t scored, std::size_t other) {
      return folders[scored] == folders[other] || own(scored, other);
    });
  }
  learner.learn({}, head);
  std::vector<std::vector<double>> distances = learner.distances(samples, *head.memory, hold_outs);
  if (checks_folders) require_alike_folders(samples, distances.front(), distances.back());
  for (int round = 0; round < kMaxRounds; ++round) {
    Indices all;
    std::ranges::set_union(suspects, find_suspects(distances.front(), related.units), std::back_inserter(all));
    if (all == suspects) break;
    learner.learn(suspects = all, head);
    distances = learner.distances(samples, *head.memory, {hold_outs.front()});
  }
  return distances.front();
}

/// Sets the threshold for the false-alarm `rate`. Each of `units` counts as one part.
void set_threshold(const std::vector<double>& distances, const Indices& units, double rate, GoodPartsHead& head,
                   Observer& observer) {
  const std::size_t parts = first_of_each(units).size();
  head.unit = std::max(kRoundingError, upper_bound_at(distances, units, rate));
  head.alarm = {kDefect, 1, rate, parts};
  if (parts >= samples_to_promise(rate)) return;
  observer.warning({fmt::format(
      "too few pictures to promise `false_alarms` {}: that takes {}, and the threshold is an estimate from {}{}", rate,
      samples_to_promise(rate), parts, parts < distances.size() ? ", with related ones counted once" : "")});
}

}  // namespace

void GoodPartsOptions::validate() const {
  require_valid_rate("false_alarms", false_alarms);
  if (!loading.features.sets.empty() || loading.features.bins)
    throw UsageError("good parts are compared by the network's patches, so `features` and `bins` do not apply");
}

TrainedOnGoodParts train_on_good_parts(Dataset images, const GoodPartsOptions& options, Observer& observer) {
  options.validate();
  protect_images(images.samples, options.loading.outputs);
  mark_independent(images.samples, options.loading);
  if (options.good.empty()) {
    require_no_good_beside_others(images.samples);
  } else {
    keep_good(images, options.good, observer);
  }
  require_enough(images.samples.size());
  if (images.samples.size() > kMaxGoodImages) {
    throw Error(fmt::format("there are {} good pictures, and the limit is {}", images.samples.size(), kMaxGoodImages),
                "a few hundred that show every normal variation are enough");
  }
  FeatureSpace space = patch_space(options.loading.features, observer);
  ExtractorSettings settings = *space.extractor;
  settings.decode.named_bands = usual_named_bands(images.samples, settings.decode);
  if (!options.loading.features.range)
    settings.decode.ranges =
        fit_ranges(images.samples, with_options(settings, options.loading.features).decode, observer);
  set_extractor(space, settings);

  Learner learner(settings, images.samples.size(), options, observer);
  const Vectors mean_tokens = learner.read(images);
  const std::vector<Sample>& samples = images.samples;
  require_enough(samples.size());
  const Related related = related_parts(samples, mean_tokens);
  if (related.summary.uniform > 0) {
    observer.warning(
        {"the pictures differ by little more than noise; if they show one and the same part, other good "
         "parts will be flagged far more often than `false_alarms`, so add pictures of those"});
  }
  const auto has_other_label = [&](const Sample& sample) { return sample.label() != samples.front().label(); };
  const bool checks_folders = options.good.empty() && std::ranges::any_of(samples, has_other_label);
  GoodPartsHead head(learner.extractor());
  head.good_names = names_of_good(samples);
  Indices suspects;
  std::vector<double> scores = learn_without_suspects(learner, samples, related, checks_folders, head, suspects);
  Indices learned;
  std::ranges::set_difference(all_indices(samples.size()), suspects, std::back_inserter(learned));
  set_threshold(select(scores, learned), select(related.units, learned), options.false_alarms, head, observer);
  for (double& score : scores) score /= head.unit;
  std::ranges::stable_sort(suspects, std::greater(), [&](std::size_t i) { return scores[i]; });

  TrainingRecord record{.release = std::string(release()), .seed = options.seed, .class_sizes = {learned.size()}};
  remember_samples(samples, learned, related, record.seen);
  std::string kept_together;
  if (related.summary.groups < samples.size())
    kept_together = grouping_text(related.summary, "image", /*split_was_found=*/false);
  return {make_model(std::move(space), std::make_shared<GoodPartsHead>(std::move(head)), std::move(record)),
          std::move(images), std::move(scores), std::move(suspects), std::move(kept_together)};
}

}  // namespace svmtool
