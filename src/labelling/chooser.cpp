#include "labelling/chooser.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <unordered_set>
#include <utility>

#include "base/random.hpp"
#include "labelling/clusters.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kRandomOneIn = 6;
/// After the start, random images and new groups each get at most one place in this many.
constexpr std::size_t kQuotaOneIn = 4;
constexpr std::size_t kCandidatesEach = 5;
/// A round of more images than this is diverse anyway, and is not clustered.
constexpr std::size_t kMaxSpread = 400;

/// The images that are chosen so far.
class Round {
 public:
  Round(const Pool& pool, const Annotations& annotations, std::size_t count)
      : pool_(pool), annotations_(annotations), count_(count), taken_(pool.size()) {
    for (const std::size_t row : annotations.labelled()) families_.insert(family_of(row));
  }

  [[nodiscard]] std::size_t room() const { return count_ - chosen.size(); }
  [[nodiscard]] bool is_free(std::size_t row) const { return annotations_.is_open(row) && !taken_[row]; }
  /// A copy of an image that is labelled or chosen teaches nothing.
  [[nodiscard]] bool is_informative(std::size_t row) const {
    return is_free(row) && !families_.contains(family_of(row));
  }

  /// Takes the first `most` of `rows` that can be taken.
  void take(std::span<const std::size_t> rows, Reason reason, std::size_t most, bool copies_too = false) {
    const std::size_t end = chosen.size() + std::min(most, room());
    for (const std::size_t row : rows) {
      if (chosen.size() == end) return;
      if (!(copies_too ? is_free(row) : is_informative(row))) continue;
      taken_[row] = true;
      families_.insert(family_of(row));
      chosen.push_back({row, reason});
    }
  }

  std::vector<ChosenImage> chosen;

 private:
  [[nodiscard]] std::size_t family_of(std::size_t row) const {
    return pool_.related.uniform[row] ? pool_.related.units[row] : pool_.related.copies.families[row];
  }

  const Pool& pool_;
  const Annotations& annotations_;
  std::size_t count_;
  std::vector<bool> taken_;
  std::unordered_set<std::size_t> families_;
};

/// Margin sampling. The rows with the least margins crowd at a few places of the boundary, so several times too many
/// candidates are clustered, and each cluster gives one.
void take_uncertain(const Pool& pool, const Guesses& guesses, Round& round) {
  Indices rows;
  std::ranges::copy_if(pool.order, std::back_inserter(rows),
                       [&](std::size_t row) { return row < guesses.rows.size() && round.is_informative(row); });
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return guesses.rows[row].margin; });
  if (round.room() <= kMaxSpread) {
    const Indices candidates(rows.begin(), rows.begin() + std::min(rows.size(), kCandidatesEach * round.room()));
    Random random(pool.seed);
    for (const Indices& cluster : find_clusters(pool.points.dense(), candidates, round.room(), SIZE_MAX, random))
      round.take(cluster, Reason::Uncertain, 1);
  }
  round.take(rows, Reason::Uncertain, round.room());
}

/// Takes rows from the edge of each group in turn, which is where a second class would hide.
void take_unusual(const Pool& pool, Round& round) {
  for (std::size_t depth = 1; round.room() > 0 && depth <= pool.groups.front().size(); ++depth) {
    for (const Indices& group : pool.groups) {
      if (depth <= group.size()) round.take(std::span(group).last(depth).first(1), Reason::Unusual, 1);
    }
  }
}

}  // namespace

std::vector<Indices> unlabelled_groups(const Pool& pool, const Annotations& annotations) {
  std::vector<Indices> groups;
  for (Indices group : pool.groups) {
    const auto is_labelled = [&](std::size_t row) { return annotations.labels[row].has_value(); };
    if (annotations.excluded[group.front()] || std::ranges::any_of(group, is_labelled)) continue;
    std::erase_if(group, [&](std::size_t row) { return annotations.excluded[row]; });
    groups.push_back(std::move(group));
  }
  return groups;
}

std::vector<ChosenImage> choose_images(const Pool& pool, const Annotations& annotations, const Guesses& guesses,
                                       std::size_t count) {
  if (pool.order.empty()) return {};
  const std::size_t labelled = annotations.labelled().size();
  const std::size_t quota = (count + kQuotaOneIn - 1) / kQuotaOneIn;
  const bool is_start = labelled < pool.groups.size() || guesses.rows.empty();
  Round round(pool, annotations, count);

  if (!is_start) {
    const std::size_t due = (labelled + count) / kRandomOneIn;
    const std::size_t lacking = due - std::min(due, random_sample(pool, annotations).size());
    round.take(pool.order, Reason::Random, std::min(lacking, quota), /*copies_too=*/true);
  }
  std::vector<Indices> groups = unlabelled_groups(pool, annotations);
  if (!is_start) groups.resize(std::min(groups.size(), quota));
  for (const Indices& group : groups) round.take(group, Reason::Typical, 1);
  take_uncertain(pool, guesses, round);
  take_unusual(pool, round);
  round.take(pool.order, Reason::Random, round.room(), /*copies_too=*/true);

  std::ranges::stable_sort(round.chosen, {}, &ChosenImage::reason);
  return round.chosen;
}

}  // namespace svmtool
