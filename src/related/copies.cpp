#include "related/copies.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <tuple>

#include "base/disjoint_sets.hpp"
#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "image/fingerprint.hpp"

namespace svmtool {
namespace {

/// Fingerprints this near are copies, whatever else the set holds.
constexpr int kSurelySame = kFingerprintBits / 12;
/// Two families whose first images are farther apart than this are never joined, so that matches cannot chain.
constexpr int kWidestFamily = kFingerprintBits / 3;
constexpr std::size_t kNeighbours = 32;

struct Neighbour {
  int distance = 0;
  std::uint32_t image = 0;

  bool operator==(const Neighbour&) const = default;
  bool operator<(const Neighbour& other) const {
    return std::tie(distance, image) < std::tie(other.distance, other.image);
  }
};

/// Keeps `nearest` sorted, without repeats, and no longer than kNeighbours.
void insert_neighbour(std::vector<Neighbour>& nearest, Neighbour candidate) {
  if (nearest.size() == kNeighbours && nearest.back() < candidate) return;
  const auto place = std::lower_bound(nearest.begin(), nearest.end(), candidate);
  if (place != nearest.end() && *place == candidate) return;
  nearest.insert(place, candidate);
  if (nearest.size() > kNeighbours) nearest.pop_back();
}

/// The images, sorted by some bits of their stable words. An image appears once for each of those words.
struct Ranking {
  static constexpr std::size_t kWords = std::tuple_size_v<decltype(stable_words({}))>;

  Ranking(std::span<const Fingerprint> prints, int rotation, std::uint64_t chosen_bits)
      : places(prints.size(), kWords) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> keys;
    for (const Fingerprint& print : prints) {
      for (const std::uint64_t word : stable_words(print))
        keys.emplace_back(std::rotl(word, rotation) & chosen_bits, keys.size());
    }
    std::ranges::sort(keys);
    for (const auto& key : keys) {
      places.values()[key.second] = images.size();
      images.push_back(key.second / kWords);
    }
  }

  std::vector<std::uint32_t> images;
  Matrix<std::size_t> places;  ///< A row for each image, with its positions in `images`.
};

/// The nearest neighbours of each of `prints`, by Charikar's method: sort the fingerprints by a random choice of their
/// bits, compare each with the few that follow it, and repeat. Two that differ in few bits will land side by side in
/// some of the orders.
std::vector<std::vector<Neighbour>> nearest_prints(std::span<const Fingerprint> prints) {
  constexpr int kOrders = 24;
  constexpr std::size_t kFollowing = 8;
  std::vector<std::vector<Neighbour>> nearest(prints.size());
  Random random(0);
  for (int round = 0; round < kOrders; ++round) {
    const std::uint64_t chosen_bits = random.below(SIZE_MAX);
    const Ranking ranking(prints, round * 64 / kOrders, chosen_bits);
    const std::vector<std::uint32_t>& order = ranking.images;
    // Column `step` is for the image that comes that many places after the next.
    Matrix<int> distances(order.size(), kFollowing);
    const auto following = [&](std::size_t place) { return std::min(kFollowing, order.size() - 1 - place); };
    parallel_chunks(order.size(), 1024, [&](std::size_t first, std::size_t count) {
      for (std::size_t place = first; place < first + count; ++place) {
        for (std::size_t step = 0; step < following(place); ++step)
          distances(place, step) = fingerprint_distance(prints[order[place]], prints[order[place + 1 + step]]);
      }
    });
    const auto meet_neighbours = [&](std::size_t image) {
      const auto meet = [&](int distance, std::uint32_t other) {
        if (other != image) insert_neighbour(nearest[image], {distance, other});
      };
      for (const std::size_t place : ranking.places.row(image)) {
        for (std::size_t step = 0; step < following(place); ++step)
          meet(distances(place, step), order[place + 1 + step]);
        for (std::size_t step = 0; step < std::min(kFollowing, place); ++step)
          meet(distances(place - 1 - step, step), order[place - 1 - step]);
      }
    };
    parallel_chunks(prints.size(), 256, [&](std::size_t first, std::size_t count) {
      for (std::size_t image = first; image < first + count; ++image) meet_neighbours(image);
    });
  }
  return nearest;
}

/// The distance up to which a neighbour stands out from the others. Such a neighbour is well ahead of the 8th nearest,
/// or within half the distance of the 32nd, which allows for an image with more than 8 copies.
int match_limit(const std::vector<Neighbour>& nearest, std::size_t images) {
  constexpr int kLead = kFingerprintBits / 8;
  if (nearest.empty()) return 0;
  const auto distance_of = [&](std::size_t rank) {
    return nearest[std::min({rank, (images + 1) / 2, nearest.size()}) - 1].distance;
  };
  return std::max(distance_of(8) - kLead, distance_of(kNeighbours) / 2);
}

struct Matches {
  std::vector<std::tuple<int, std::size_t, std::size_t>> pairs;  ///< A distance and two images, nearest first.
  bool crowded = false;  ///< Some image has so many sure copies that they may hide its other neighbours.
};

/// Compares the first images of the `families` found so far.
Matches find_matches(std::span<const Fingerprint> prints, DisjointSets& families) {
  Indices firsts = all_indices(prints.size());
  std::erase_if(firsts, [&](std::size_t i) { return families.root(i) != i || prints[i] == kFeatureless; });
  const std::vector<Fingerprint> compared = select(prints, firsts);
  const std::vector<std::vector<Neighbour>> nearest = nearest_prints(compared);
  Matches matches;
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    const int own_limit = match_limit(nearest[i], firsts.size());
    if (nearest[i].size() >= 4 && nearest[i][3].distance <= kSurelySame) matches.crowded = true;
    for (const auto [distance, j] : nearest[i]) {
      const bool stands_out = distance <= std::min(own_limit, match_limit(nearest[j], firsts.size()));
      const bool is_sure = distance <= kSurelySame && !is_plain(compared[i]) && !is_plain(compared[j]);
      if (is_sure || ((stands_out || distance <= kSurelySame) && have_one_tone(compared[i], compared[j])))
        matches.pairs.emplace_back(distance, firsts[i], firsts[j]);
    }
  }
  std::ranges::sort(matches.pairs);
  return matches;
}

}  // namespace

Copies find_copies(std::span<const Fingerprint> prints) {
  DisjointSets families(prints.size());
  std::vector<std::pair<std::size_t, std::size_t>> overlaps;
  for (const bool is_first_round : {true, false}) {
    const Matches matches = find_matches(prints, families);
    // Where sure copies crowd the lists of neighbours, they are joined first, and weaker matches are sought again.
    const bool needs_second_round = is_first_round && matches.crowded;
    for (const auto& [distance, a, b] : matches.pairs) {
      if (needs_second_round && distance > kSurelySame) break;
      if (fingerprint_distance(prints[families.root(a)], prints[families.root(b)]) <= kWidestFamily) {
        families.join(a, b);
      } else {
        overlaps.emplace_back(a, b);
      }
    }
    if (!needs_second_round) break;
  }
  std::erase_if(overlaps, [&](const auto& pair) { return families.root(pair.first) == families.root(pair.second); });
  return {families.roots(), overlaps};
}

}  // namespace svmtool
