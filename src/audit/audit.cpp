#include "svmtool/audit.hpp"
#include "audit/shortcuts.hpp"
#include "data/targets.hpp"
#include "document/wording.hpp"
#include "evaluation/folds.hpp"
#include "image/fingerprint.hpp"
#include "learning/outcome.hpp"
#include "related/related.hpp"

namespace svmtool {
namespace {

/// A family of copies may be a chain of look-alikes whose ends differ. Folds keep such a chain together, but duplicates
/// must all be close to one image. This splits large families accordingly, and returns that image for each sample.
Indices split_chains(std::span<const Sample> samples, Indices families) {
  constexpr std::size_t kFew = 4;  // A family of at most this size is not split.
  Indices sizes(samples.size());
  for (const std::size_t family : families) ++sizes[family];
  std::map<std::size_t, Indices> firsts;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (sizes[families[i]] <= kFew || !samples[i].fingerprint) continue;
    const Fingerprint print = fingerprint_to_match(samples[i]);
    Indices& own = firsts[families[i]];
    const auto first = std::ranges::find_if(own, [&](std::size_t other) {
      const Fingerprint theirs = fingerprint_to_match(samples[other]);
      return samples[other].content == samples[i].content ||
             (fingerprint_distance(print, theirs) <= kFingerprintBits / 4 && have_one_tone(print, theirs));
    });
    families[i] = first == own.end() ? own.emplace_back(i) : *first;
  }
  return families;
}

/// Groups that cross classes come first.
std::vector<DuplicateGroup> find_duplicates(const Features& data, const Copies& copies) {
  const Indices families = split_chains(data.samples, copies.families);
  std::vector<DuplicateGroup> groups(data.samples.size(), {.exact = true});
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    const Sample& first = data.samples[families[i]];
    DuplicateGroup& group = groups[families[i]];
    group.samples.push_back(i);
    if (data.samples[i].content != first.content) group.exact = false;
    if (data.samples[i].label() != first.label()) group.crosses_classes = true;
  }
  std::erase_if(groups, [](const DuplicateGroup& group) { return group.samples.size() < 2; });
  std::ranges::stable_sort(groups, std::greater(), &DuplicateGroup::crosses_classes);
  return groups;
}

/// A model that is wrong more often than this doubts more right labels than wrong ones.
constexpr double kMaxModelError = 0.4;
/// A label is doubted only if its probability is at most this.
constexpr double kMaxDoubtedProbability = 0.15;
/// The class that is suggested instead must have at least this probability.
constexpr double kMinConfidence = 0.7;

/// The samples that cross-validation confidently puts in another class, by ascending probability of their given label.
/// Related samples share a fold, so a wrong label is not confirmed by its own copy.
std::vector<SuspectLabel> find_suspect_labels(const Features& data, CvOptions options, Observer& observer) {
  if (const TargetKind kind = target_kind(data.samples); kind != TargetKind::Class)
    throw Error(std::string("they are ") + targets_noun(kind) + ", and only classes can be judged");
  options.calibrated = true;
  options.repeats = 1;
  // An audit trains no model to keep, so it tunes nothing.
  std::vector<FeatureSet>& sets = options.training.feature_sets;
  if (sets.empty() && tuning_of(data.space.name) != Tuning::Never) sets = {parse_feature_set(data.space.name)};
  std::ranges::transform(sets, sets.begin(), frozen_set);
  const CvResult result = cross_validate(data, options, observer);
  if (const CvRow& best = result.rows[result.best]; best.test_error.mean > kMaxModelError) {
    throw Error(fmt::format("with the features {}, the model itself is wrong on {} % of the {}s{}", best.features,
                            percent(best.test_error.mean, 0), data.noun(),
                            data.space.extractor && !data.space.has_network() ? "; use `features` deep" : ""));
  }

  std::vector<SuspectLabel> suspects;
  for (const Outcome& outcome : result.folds->rows[result.best].outcomes) {
    const ClassOutcome& found = outcome.of_class();
    if (found.confidence < kMinConfidence || found.label_probability > kMaxDoubtedProbability) continue;
    suspects.push_back({outcome.sample, result.classes[found.predicted], found.confidence.value_or(0),
                        found.label_probability.value_or(0)});
  }
  std::ranges::sort(suspects, std::less());
  return suspects;
}

}  // namespace

Audit audit(const Features& data, const CvOptions& options, Observer& observer) {
  data.validate();
  const auto is_unlabelled = [](const Sample& sample) { return std::holds_alternative<std::monostate>(sample.target); };
  const bool has_labels = !std::ranges::all_of(data.samples, is_unlabelled);
  const bool has_classes = has_labels && target_kind(data.samples) == TargetKind::Class;
  // Only the shortcuts need name order; the copies are the same under any split.
  const Related related = find_related(data, has_classes ? options.training.split : Split::Shuffled);
  Audit found{.duplicates = find_duplicates(data, related.copies)};
  if (!has_labels) {
    found.why_unjudged = "there are no labels";
    return found;
  }
  if (has_classes) found.shortcuts = find_shortcuts(data, related.units, observer);
  try {
    found.suspects = find_suspect_labels(data, options, observer);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    // The duplicates are still worth reporting for a set that is too small or too odd to learn from.
    found.why_unjudged = error.what();
    observer.warning({"the labels were not judged: " + found.why_unjudged});
  }
  return found;
}

}  // namespace svmtool
