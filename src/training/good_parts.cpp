#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/indices.hpp"
#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "features/networks/shape.hpp"
#include "features/patches.hpp"
#include "features/pictures.hpp"
#include "model/good_parts.hpp"
#include "model/model.hpp"
#include "model/patch_memory.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/names.hpp"
#include "svmtool/version.hpp"
#include "training/coreset.hpp"
#include "training/near_copies.hpp"
#include "training/threshold.hpp"

// Every picture gives patches to the memory, and is then scored against that memory without its own patches and those
// of its near-copies. So none is lost to a hold-out, and the threshold rests on all.
namespace svmtool {
namespace {

constexpr std::size_t kLeastPictures = 4;
constexpr std::size_t kMaxGoodPictures = 50'000;  // Each is compared with every other, to find near-copies.

void require_enough(std::size_t pictures) {
  if (pictures >= kLeastPictures) return;
  throw Error(
      fmt::format("learning from good parts needs at least {} readable pictures, not {}", kLeastPictures, pictures),
      "add pictures of good parts");
}

FeatureSpace patch_space(const FeatureOptions& asked, Observer& observer) {
  constexpr int kLongestUnreduced = 8;  // Times the network's side, which is enough for pictures up to 21:1.
  ExtractorSettings settings{.network = choose_network(asked.network.value_or(kDefaultNetwork), observer)};
  NetworkSettings& network = settings.network.value();
  network.side = asked.network_side.value_or(kGoodPartsPatches * static_cast<int>(network.shape.patch));
  validate(network);
  settings.decode.max_side = kLongestUnreduced * network.side;
  settings = asked.applied_to(settings);
  // A limit that was lowered to weed the training data should not refuse images later.
  settings.decode.max_pixels = std::max(settings.decode.max_pixels, DecodeOptions().max_pixels);
  return image_space(parse_feature_set("network"), settings);
}

/// One training: what it has read, and the memory that it may use.
class Learner {
 public:
  Learner(const ExtractorSettings& settings, std::size_t pictures, const GoodPartsOptions& options, Observer& observer)
      : extractor_(settings), options_(options), extracting_(options.loading.features), observer_(observer) {
    constexpr std::size_t kLargestPool = 16 * PatchMemory::kCapacity;
    const std::size_t size = token_size(extractor_.network());
    const std::size_t most = most_patches(extractor_.network());
    const std::size_t each = Coreset::bytes_each(size);
    const std::size_t budget = options.loading.memory.bytes;
    const std::size_t fixed = 3 * PatchMemory::kCapacity * size + pictures * Fingerprint::kBytes;
    const std::size_t wanted = std::min(kLargestPool, pictures * most);
    const std::size_t least = std::min(2 * PatchMemory::kCapacity, wanted);
    require_memory("learning from " + count_of(pictures, "picture"), extractor_.workspace(1) + fixed + least * each,
                   budget);
    // The pool comes before the threads, so that the model does not depend on their number.
    const std::size_t pool = std::min(wanted, (budget - extractor_.workspace(1) - fixed) / each);
    if (pool < wanted)
      observer.note("the memory budget leaves less room to choose patches in, which can change the model a little");
    threads_ = extractor_.threads_within(budget, fixed + pool * each);
    extracting_.memory = {budget, fixed + pool * each};
    coreset_.emplace(PatchMemory::kCapacity, pool, size, options.seed, observer);
  }

  /// Returns the fingerprint of each picture that could be read. The others move to `skipped`.
  std::vector<Fingerprint> read(Dataset& pictures) {
    struct Seen {
      Tokens tokens;
      Fingerprint fingerprint;
    };
    std::vector<std::optional<Seen>> batch(PatchExtractor::kBatchEach * threads_);
    std::vector<Fingerprint> fingerprints;
    std::vector<Reading> all;
    const auto visit = [&](std::size_t position, PicturePatches& patches) {
      batch[position % batch.size()] = {std::move(patches.tokens), Fingerprint(patches.image.pixels)};
    };
    const auto receive = [&](std::size_t /*first*/, std::span<Reading> readings) {
      all.insert(all.end(), readings.begin(), readings.end());
      for (std::optional<Seen>& seen : batch) {
        if (!seen) continue;
        coreset_->add(fingerprints.size(), seen->tokens);
        fingerprints.push_back(seen->fingerprint);
        seen.reset();
      }
    };
    extractor_.extract(pictures.samples, extracting_, threads_, visit, receive, "reading images", observer_);
    keep_readable(pictures, all, extractor_.settings().decode, options_.loading.strict, observer_);
    return fingerprints;
  }

  /// Fills the memory of `head`, and returns each picture's distance from it while the pictures of its part are held
  /// out.
  std::vector<double> learn(std::span<const Sample> samples, const NearCopies& copies, GoodPartsHead& head) {
    Coreset::Choice choice = coreset_->choose();
    head.memory = std::make_shared<const PatchMemory>(std::move(choice.tokens));

    std::vector<double> distances(samples.size());
    const auto score = [&](std::size_t i, MatrixView<const std::int8_t> tokens) {
      Indices held_out = all_indices(choice.pictures.size());
      std::erase_if(held_out, [&](std::size_t patch) { return !copies.together(i, choice.pictures[patch]); });
      if (held_out.size() == choice.pictures.size()) {
        throw Error("all pictures are near-copies or of one group, so none can be held out to set the threshold on",
                    "add pictures of other good parts");
      }
      distances[i] = picture_distance(head.memory->distances(tokens, held_out), extractor_.network());
    };
    // The pool of a large set no longer has the first pictures, which are read again.
    std::size_t gone = 0;
    while (gone < samples.size() && coreset_->tokens_of(gone).rows == 0) ++gone;
    const auto require_read = [&](std::size_t first, std::span<Reading> readings) {
      for (std::size_t i = 0; i < readings.size(); ++i) {
        if (readings[i].content != samples[first + i].content)
          throw Error(printable(samples[first + i].name()) + " changed during training", "train again");
      }
    };
    extractor_.extract(
        samples.first(gone), extracting_, threads_,
        [&](std::size_t i, const PicturePatches& patches) { score(i, patches.tokens); }, require_read,
        "scoring held-out pictures", observer_);
    Progress progress(observer_, "scoring held-out pictures", samples.size() - gone);
    parallel_for(samples.size() - gone, [&](std::size_t i) {
      score(gone + i, coreset_->tokens_of(gone + i));
      progress.advance();
    });
    return distances;
  }

  [[nodiscard]] const PatchExtractor& extractor() const { return extractor_; }

 private:
  PatchExtractor extractor_;
  const GoodPartsOptions& options_;
  ExtractorOptions extracting_;
  Observer& observer_;
  std::size_t threads_ = 1;
  std::optional<Coreset> coreset_;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// Some good pictures are above the threshold by design. A suspect is far beyond the others, by their median and their
/// median deviation, which a few defects cannot move.
Indices find_suspects(const std::vector<double>& scores) {
  constexpr double kDeviations = 6;
  constexpr double kLeastExcess = 0.5;  // Of the median. The deviation of a few pictures can be tiny by chance.
  const double usual = median(scores);
  std::vector<double> deviations = scores;
  for (double& value : deviations) value = std::abs(value - usual);
  const double limit = usual + std::max(kDeviations * median(deviations), kLeastExcess * usual);
  Indices suspects = all_indices(scores.size());
  std::erase_if(suspects, [&](std::size_t i) { return scores[i] <= limit; });
  std::ranges::stable_sort(suspects, std::greater(), [&](std::size_t i) { return scores[i]; });
  return suspects;
}

/// Each part counts once, by its picture in `firsts`.
void set_threshold(const std::vector<double>& distances, const Indices& firsts, double rate, GoodPartsHead& head,
                   Observer& observer) {
  constexpr double kRoundingError = 1e-3;  // Of a distance between 8-bit tokens.
  head.unit = std::max(kRoundingError, upper_bound_at(select(distances, firsts), rate));
  head.alarm = {kDefect, 1, rate, firsts.size()};
  if (firsts.size() >= samples_to_promise(rate)) return;
  observer.warning({fmt::format(
      "too few pictures to promise `false_alarms` {}: that takes {}, and the threshold is an estimate from {}{}", rate,
      samples_to_promise(rate), firsts.size(),
      firsts.size() < distances.size() ? ", with near-copies counted once" : "")});
}

/// Among few parts the worst one sets the threshold, so a single defect can hide all others. `scores` are in its units.
void warn_of_blinding(const std::vector<double>& scores, Indices firsts, const Indices& suspects, double rate,
                      Observer& observer) {
  constexpr double kHarmful = 1.25;
  std::erase_if(firsts, [&](std::size_t i) { return std::ranges::count(suspects, i) > 0; });
  if (suspects.empty() || firsts.empty()) return;
  const double without = upper_bound_at(select(scores, firsts), rate);
  if (without * kHarmful > 1 || without <= 0) return;
  observer.warning(
      {fmt::format("the threshold is {:.1f} times as high as without the {} listed as unlike the rest, so many "
                   "defects may pass; remove any that is defective, and train again",
                   1 / without, count_of(suspects.size(), "picture"))});
}

TrainingRecord record_of(std::span<const Sample> samples, std::uint64_t seed) {
  TrainingRecord record{.release = std::string(release()), .seed = seed, .class_sizes = {samples.size()}};
  for (const Sample& sample : samples) record.content.push_back(sample.content);
  std::ranges::sort(record.content);
  return record;
}

}  // namespace

void GoodPartsOptions::validate() const {
  require_valid_rate("false_alarms", false_alarms);
  if (!loading.features.sets.empty() || loading.features.bins)
    throw UsageError("good parts are compared by the network's patches, so `features` and `bins` do not apply");
}

TrainedOnGoodParts train_on_good_parts(Dataset pictures, const GoodPartsOptions& options, Observer& observer) {
  options.validate();
  require_enough(pictures.samples.size());
  if (pictures.samples.size() > kMaxGoodPictures) {
    throw Error(
        fmt::format("there are {} good pictures, and the limit is {}", pictures.samples.size(), kMaxGoodPictures),
        "a few hundred that show every normal variation are enough");
  }
  protect_pictures(pictures.samples, options.loading.outputs);
  FeatureSpace space = patch_space(options.loading.features, observer);
  ExtractorSettings& settings = space.extractor.value();
  if (!options.loading.features.range)
    settings.decode.ranges =
        fit_ranges(pictures.samples, options.loading.features.applied_to(settings).decode, observer);

  Learner learner(settings, pictures.samples.size(), options, observer);
  const std::vector<Fingerprint> fingerprints = learner.read(pictures);
  require_enough(fingerprints.size());
  const NearCopies copies(pictures.samples, fingerprints, observer);
  if (seem_one_part(select(fingerprints, copies.one_of_each()))) {
    observer.warning(
        {"many pictures differ by little more than noise; if they show one and the same part, other good "
         "parts will be flagged far more often than `false_alarms`, so add pictures of those"});
  }
  GoodPartsHead head{learner.extractor()};
  std::vector<double> scores = learner.learn(pictures.samples, copies, head);
  set_threshold(scores, copies.one_of_each(), options.false_alarms, head, observer);
  for (double& score : scores) score /= head.unit;

  Model model = make_model(std::move(space), std::move(head), record_of(pictures.samples, options.seed));
  Indices suspects = find_suspects(scores);
  warn_of_blinding(scores, copies.one_of_each(), suspects, options.false_alarms, observer);
  return {std::move(model), std::move(pictures), std::move(scores), std::move(suspects)};
}

}  // namespace svmtool
