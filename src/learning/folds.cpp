#include "learning/folds.hpp"

#include "base/tokens.hpp"

#include <unordered_map>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "base/statistics.hpp"
#include "data/regions/blocks.hpp"

namespace svmtool {
namespace {

struct Dealing {
  Split split = Split::Auto;
  std::uint64_t seed = 0;
  double shift = 0;
};

/// The samples to divide, by position.
struct Population {
  std::vector<ClassId> labels;
  std::vector<Indices> classes;
  Indices unit_of;
  std::vector<Indices> units;
};

/// `units` has the group of related samples for each of `rows`.
Population gather(const LabelledData& data, std::span<const std::size_t> rows, const Indices& units) {
  Population all{select(data.strata, rows)};
  all.classes = class_members(all.labels, data.stratum_count);
  std::unordered_map<std::size_t, std::size_t> numbers;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    all.unit_of.push_back(numbers.emplace(units[i], numbers.size()).first->second);
    all.units.resize(numbers.size());
    all.units[all.unit_of[i]].push_back(i);
  }
  return all;
}

/// Gives each unit, the largest first, to the fold that has the least of its classes so far. Returns the units' folds.
Indices deal_shuffled(const Population& all, std::size_t count, std::uint64_t seed) {
  Indices order = all_indices(all.units.size());
  Random(seed).shuffle(order);
  // Taking one class after the other lets the odd samples of each fill the smallest folds.
  const auto key = [&](std::size_t unit) {
    return std::pair(SIZE_MAX - all.units[unit].size(), all.labels[all.units[unit][0]]);
  };
  std::ranges::stable_sort(order, {}, key);

  Matrix<std::size_t> held(all.classes.size(), count);
  Indices sizes(count);
  Indices fold_of(all.units.size());
  for (const std::size_t unit : order) {
    std::map<ClassId, std::size_t> brings;
    for (const std::size_t i : all.units[unit]) ++brings[all.labels[i]];
    const auto crowding = [&](std::size_t fold) {
      double shares = 0;
      for (const auto& [label, number] : brings) {
        const auto size = static_cast<double>(all.classes[label].size());
        shares += static_cast<double>(number * held(label, fold)) / (size * size);
      }
      return std::pair(shares, sizes[fold]);
    };
    const std::size_t fold = fold_of[unit] = std::ranges::min(all_indices(count), {}, crowding);
    for (const auto& [label, number] : brings) held(label, fold) += number;
    sizes[fold] += all.units[unit].size();
  }
  return fold_of;
}

/// Cuts each of `sequences` into `laps` x `count` runs in name order, and deals those to the folds in turn. A unit goes
/// where its middle would lie if its members followed the first one. The cuts move on by `shift` of a run.
Indices deal_ordered(const Population& all, std::vector<Indices> sequences, std::span<const std::string_view> paths,
                     std::size_t count, std::size_t laps, double shift) {
  Indices fold_of(all.units.size(), count);
  for (Indices& members : sequences) {
    std::ranges::stable_sort(members, natural_less, [&](std::size_t i) { return paths[i]; });
    std::unordered_map<std::size_t, std::size_t> waiting;
    for (const std::size_t i : members) ++waiting[all.unit_of[i]];
    std::size_t before = 0;
    for (const std::size_t i : members) {
      const std::size_t size = std::exchange(waiting[all.unit_of[i]], 0);
      std::size_t& fold = fold_of[all.unit_of[i]];
      const double run = share((2 * before + size) * count * laps, 2 * members.size()) + shift;
      if (fold == count) fold = static_cast<std::size_t>(run) % count;
      before += size;
    }
  }
  return fold_of;
}

Indices deal(const Population& all, const LabelledData& data, std::span<const std::size_t> rows, std::size_t count,
             const Dealing& dealing) {
  const bool is_asked = dealing.split == Split::Ordered;
  if (!is_asked && data.related.summary.split != Split::Ordered) return deal_shuffled(all, count, dealing.seed);
  std::vector<std::string_view> paths;
  for (const std::size_t row : rows) paths.emplace_back(data.features.samples[row].path);
  if (is_asked ? data.task.strata_are_classes : data.task.orders_strata_if_found)
    return deal_ordered(all, all.classes, paths, count, 1, dealing.shift);
  // Files are often in the order of their values or kinds. One long run would then hold out a whole range of those.
  constexpr std::size_t kMinLaps = 4;
  constexpr std::size_t kLongestRun = 32;
  const std::size_t laps = is_asked ? 1 : std::max(kMinLaps, rows.size() / count / kLongestRun);
  return deal_ordered(all, {all_indices(rows.size())}, paths, count, laps, dealing.shift);
}

/// `units` has the group of related samples for each of `all_rows`.
std::vector<Fold> folds_of(const LabelledData& data, std::span<const std::size_t> all_rows, const Indices& units,
                           std::size_t count, const Dealing& dealing) {
  const Indices dealt = data.by_tuning(all_rows).held_out;
  const Indices rows = select(all_rows, dealt);
  const Population all = gather(data, rows, select(units, dealt));
  Indices fold_of = deal(all, data, rows, count, dealing);
  // Large groups can leave a run empty.
  if (first_of_each(fold_of).size() < count && dealing.split == Split::Auto)
    fold_of = deal_shuffled(all, count, dealing.seed);
  Indices held_out_by(all_rows.size(), count);
  for (std::size_t i = 0; i < dealt.size(); ++i) held_out_by[dealt[i]] = fold_of[all.unit_of[i]];
  std::vector<Fold> folds(count);
  for (std::size_t f = 0; f < count; ++f) {
    for (std::size_t i = 0; i < all_rows.size(); ++i)
      (held_out_by[i] == f ? folds[f].held_out : folds[f].training).push_back(i);
  }
  std::erase_if(folds, [](const Fold& fold) { return fold.held_out.empty(); });
  return folds;
}

}  // namespace

std::vector<Fold> make_folds(const LabelledData& data, std::span<const std::size_t> rows, std::size_t count,
                             Split split, std::uint64_t seed, double shift) {
  return folds_of(data, rows, select(data.related.units, rows), count, {split, seed, shift});
}

std::vector<Fold> make_search_folds(const LabelledData& data, std::span<const std::size_t> rows, std::size_t count,
                                    Split split, std::uint64_t seed) {
  Indices units = select(data.related.units, rows);
  std::size_t unused = data.size();
  for (const Indices& members : class_members(select(data.strata, rows), data.stratum_count)) {
    if (!data.features.has_regions() || first_of_each(select(units, members)).size() != 1) continue;
    std::vector<cv::Point> pixels;
    for (const std::size_t i : members) pixels.push_back(data.features.samples[rows[i]].point.value_or(cv::Point()));
    const Indices blocks = cut_into_blocks(pixels, count);
    for (std::size_t k = 0; k < members.size(); ++k) units[members[k]] = unused + blocks[k];
    unused += count;
  }
  return folds_of(data, rows, units, count, {split, seed});
}

Indices stratified_sample(std::span<const ClassId> labels, std::size_t class_count, std::size_t limit,
                          std::uint64_t seed) {
  if (labels.size() <= limit) return all_indices(labels.size());
  Random random(seed);
  Indices sample;
  for (const Indices& members : class_members(labels, class_count)) {
    const Indices chosen = random.sample(members, std::max(kHandful, members.size() * limit / labels.size()));
    sample.insert(sample.end(), chosen.begin(), chosen.end());
  }
  std::ranges::sort(sample);
  return sample;
}

}  // namespace svmtool
