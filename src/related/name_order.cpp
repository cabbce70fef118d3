#include "related/name_order.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "base/disjoint_sets.hpp"
#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "base/tokens.hpp"
#include "data/targets.hpp"
#include "kernel/gram.hpp"
#include "svmtool/kernel.hpp"

namespace svmtool {
namespace {

/// Samples are compared within windows of this many, so the work grows in step with their number.
constexpr std::size_t kWindow = 64;
constexpr std::size_t kMinWindow = 6;
/// Two samples lie beside each other if they are within this many places.
constexpr std::size_t kBeside = 2;

/// Some samples of one sequence, in name order.
struct Window {
  Indices samples;
  Indices nearest{};  ///< For each sample, the position in `samples` of its nearest neighbour.
};

/// Tests whether a relation holds between samples and their nearest neighbours more often than for random pairs.
class NeighbourTest {
 public:
  /// `holds(a, b)` takes two positions in the window.
  template <class Holds>
  void add(const Window& window, const Holds& holds) {
    const std::size_t size = window.samples.size();
    for (std::size_t a = 0; a < size; ++a) {
      std::size_t others = 0;
      for (std::size_t b = 0; b < size; ++b) others += b != a && holds(a, b) ? 1 : 0;
      const double chance = share(others, size - 1);
      observed_ += holds(a, window.nearest[a]) ? 1 : 0;
      expected_ += chance;
      variance_ += chance * (1 - chance);
    }
  }

  /// How many standard deviations the count is above chance, or 0 if under five. In a large set even a slight effect
  /// reaches five, so the count must also be 1.5 times the expected one.
  [[nodiscard]] double z_score() const {
    const double deviations = (observed_ - expected_) / std::sqrt(std::max(variance_, 1.0));
    return deviations > 5 && observed_ > 1.5 * expected_ ? deviations : 0;
  }

 private:
  double observed_ = 0;
  double expected_ = 0;
  double variance_ = 0;
};

/// The samples of each class or set of labels, in name order. Numbers, or no targets, make one sequence.
std::vector<Indices> sequences_of(std::span<const Sample> samples) {
  std::map<std::string, Indices> by_target;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Target& target = samples[i].target;
    if (!samples[i].path.empty() && !samples[i].independent)
      by_target[std::holds_alternative<double>(target) ? "" : target_text(target)].push_back(i);
  }
  std::vector<Indices> sequences;
  sequences.reserve(by_target.size());
  for (auto& [target, members] : by_target) {
    std::ranges::stable_sort(members, natural_less, [&](std::size_t i) -> std::string_view { return samples[i].path; });
    sequences.push_back(std::move(members));
  }
  return sequences;
}

/// Windows over every `stride`-th unit of each sequence.
std::vector<Window> windows_of(std::span<const Indices> sequences, const Indices& units, std::size_t stride,
                               const VectorSource& vectors) {
  std::vector<Window> windows;
  for (const Indices& sequence : sequences) {
    std::unordered_set<std::size_t> seen;
    Indices chosen;
    for (const std::size_t i : sequence) {
      if (seen.insert(units[i]).second && (seen.size() - 1) % stride == 0) chosen.push_back(i);
    }
    const std::size_t count = chosen.size() < kMinWindow ? 0 : (chosen.size() + kWindow - 1) / kWindow;
    const auto boundary = [&](std::size_t w) { return chosen.begin() + chosen.size() * w / count; };
    for (std::size_t w = 0; w < count; ++w) windows.push_back({{boundary(w), boundary(w + 1)}});
  }
  parallel_for(windows.size(), [&](std::size_t w) {
    Matrix<float> squares = measure_matrix(Measure::SquaredDistance, vectors.select(windows[w].samples));
    for (std::size_t a = 0; a < squares.rows(); ++a) {
      squares(a, a) = HUGE_VALF;
      const std::span<const float> row = squares.row(a);
      windows[w].nearest.push_back(std::ranges::min_element(row) - row.begin());
    }
  });
  return windows;
}

/// The windows at the strides 1, 4, 16 and so on. A family that fills a whole window shows only at a longer stride.
std::vector<std::vector<Window>> windows_at_each_stride(std::span<const Indices> sequences, const Indices& units,
                                                        const VectorSource& vectors) {
  std::vector<std::vector<Window>> strides{windows_of(sequences, units, 1, vectors)};
  for (std::size_t stride = 4; !strides.back().empty(); stride *= 4)
    strides.push_back(windows_of(sequences, units, stride, vectors));
  return strides;
}

bool lie_beside(std::size_t a, std::size_t b) { return std::max(a, b) - std::min(a, b) <= kBeside; }

bool neighbours_are_alike(std::span<const Window> windows) {
  NeighbourTest test;
  for (const Window& window : windows) test.add(window, lie_beside);
  return test.z_score() > 0;
}

/// Joins each sample with its nearest neighbour where that lies beside it. A run stays short, or a steady drift would
/// chain the whole window into one.
void join_runs(const Window& window, DisjointSets& runs) {
  constexpr std::size_t kLongestRun = 6;
  const std::size_t size = window.samples.size();
  DisjointSets own(size);
  for (std::size_t a = 0; a < size; ++a) {
    const std::size_t b = window.nearest[a];
    const std::size_t length = std::max(a, b) - std::min(own.root(a), own.root(b)) + 1;
    if (!lie_beside(a, b) || length > std::min(kLongestRun, size / 4)) continue;
    own.join(a, b);
    runs.join(window.samples[a], window.samples[b]);
  }
}

constexpr std::string_view kSeparators = "_-. (/";

/// The folder of `path`, and the first `words` words of its file's name.
std::string_view start_of(std::string_view path, std::size_t words) {
  std::size_t end = path.rfind('/') + 1;
  for (std::size_t word = 0; word < words; ++word)
    end = path.find_first_of(kSeparators, path.find_first_not_of(kSeparators, end));
  return path.substr(0, end);
}

/// The last word of `path` before its extension, and `more_words` before that.
std::string_view end_of(std::string_view path, std::size_t more_words) {
  path = path.substr(0, path.rfind('.'));
  std::size_t before = path.size();
  for (std::size_t word = 0; word <= more_words && before != std::string_view::npos; ++word)
    before = path.find_last_of(kSeparators, path.find_last_not_of(kSeparators, before));
  return path.substr(before + 1);
}

/// Whether the `members` that share a stem are few enough for a family, in a sequence of that length. A stem that much
/// of a sequence shares names a kind, such as the class itself. Numeric targets need smaller families, unless all
/// members have the same number, as a video's frames do.
bool could_be_family(std::span<const Sample> samples, const Indices& members, std::size_t sequence) {
  const Target& first = samples[members.front()].target;
  if (!std::holds_alternative<double>(first)) return 4 * members.size() <= sequence;
  const auto has_first_target = [&](std::size_t i) { return samples[i].target == first; };
  return 12 * members.size() <= sequence &&
         (members.size() <= kWindow / 2 || std::ranges::all_of(members, has_first_target));
}

struct Stems {
  Indices families;  ///< For each sample, the first of its sequence with the same stem.
  double z_score = 0;
};

/// The families of the shortest stems whose members are alike, if there are any.
Stems alike_stems(std::span<const Sample> samples, std::vector<Indices> sequences, const Indices& units,
                  const VectorSource& vectors, std::string_view (*stem_of)(std::string_view, std::size_t)) {
  constexpr std::size_t kMaxWords = 6;
  const Indices alone = all_indices(samples.size());
  Indices tried = alone;
  for (std::size_t words = 0; words <= kMaxWords; ++words) {
    Stems stems{alone};
    for (const Indices& sequence : sequences) {
      std::unordered_map<std::string_view, Indices> members;
      for (const std::size_t i : sequence) members[stem_of(samples[i].path, words)].push_back(i);
      for (const auto& [stem, family] : members) {
        if (!could_be_family(samples, family, sequence.size())) continue;
        for (const std::size_t i : family) stems.families[i] = family.front();
      }
    }
    if (stems.families == alone || stems.families == tried) continue;
    tried = stems.families;
    for (Indices& sequence : sequences) std::ranges::stable_sort(sequence, {}, [&](std::size_t i) { return tried[i]; });
    for (const std::vector<Window>& windows : windows_at_each_stride(sequences, units, vectors)) {
      NeighbourTest test;
      for (const Window& window : windows) {
        const Indices own = select(tried, window.samples);
        test.add(window, [&](std::size_t a, std::size_t b) { return own[a] == own[b]; });
      }
      stems.z_score = std::max(stems.z_score, test.z_score());
    }
    if (stems.z_score > 0) return stems;
  }
  return {alone};
}

}  // namespace

NameOrder examine_name_order(std::span<const Sample> samples, const Indices& units, const VectorSource& vectors) {
  const std::vector<Indices> sequences = sequences_of(samples);
  std::vector<std::vector<Window>> strides = windows_at_each_stride(sequences, units, vectors);
  // Without classes, long stretches of alike samples are the kinds of thing that there are.
  if (target_kind(samples) == TargetKind::Number) strides.resize(1);
  const Indices alone = all_indices(samples.size());
  NameOrder order{.neighbours_are_alike = std::ranges::any_of(strides, neighbours_are_alike), .stems = alone};

  // Without targets, a stem that alike samples share may be the very class that is to be learned.
  const auto has_target = [](const Sample& sample) { return !std::holds_alternative<std::monostate>(sample.target); };
  if (std::ranges::all_of(samples, has_target)) {
    // Only the stronger kind of stem is used. Both together, as in view2_leaf7, would chain everything into one family.
    const Stems starts = alike_stems(samples, sequences, units, vectors, start_of);
    const Stems ends = alike_stems(samples, sequences, units, vectors, end_of);
    order.stems = (ends.z_score > starts.z_score ? ends : starts).families;
  }

  DisjointSets runs(samples.size());
  if (order.stems == alone && neighbours_are_alike(strides.front())) {
    for (const Window& window : strides.front()) join_runs(window, runs);
  }
  order.runs = runs.roots();
  return order;
}

}  // namespace svmtool
