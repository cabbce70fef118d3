#include "tasks/defects/coreset.hpp"

#include <cmath>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "tasks/defects/patch_memory.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kFoldedSize = 128;

/// Adds up every kFoldedSize-th value of each token. Like a random projection, that keeps distances to within about an
/// eighth, which is enough to choose by, for a sixth of the work.
Tokens folded(const Tokens& tokens) {
  Tokens short_tokens(tokens.rows(), std::min(kFoldedSize, tokens.cols()));
  parallel_chunks(tokens.rows(), 1024, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      std::vector<float> sums(short_tokens.cols());
      for (std::size_t j = 0; j < tokens.cols(); ++j) sums[j % kFoldedSize] += static_cast<float>(tokens(i, j));
      quantise(sums, short_tokens.row(i).data());
    }
  });
  return short_tokens;
}

/// The greedy rule takes the token that is farthest from those chosen, one at a time. To make a matrix product of that,
/// each round here draws many, with chances that go by a high power of the distance. Simply taking the farthest many
/// would fill a round with tokens that are all alike.
Indices spread_out(const Tokens& tokens, std::size_t count, Random& random, Observer& observer) {
  constexpr std::size_t kRounds = 64;
  constexpr double kPower = 12;
  if (tokens.rows() <= count) return all_indices(tokens.rows());
  const Tokens short_tokens = folded(tokens);
  std::vector<float> distances(tokens.rows(), 2);
  std::vector<bool> taken(tokens.rows());
  Indices chosen;
  Progress progress(observer, "choosing patches", count);
  while (chosen.size() < count) {
    // Each token waits an exponential time at the rate of its chance, and the first to arrive are drawn.
    std::vector<std::pair<double, std::size_t>> waits;
    for (std::size_t i = 0; i < tokens.rows(); ++i) {
      if (!taken[i]) waits.emplace_back(-std::log(1 - random.uniform()) / std::pow(distances[i] + 1e-6, kPower), i);
    }
    Indices round(std::min(count / kRounds + 1, count - chosen.size()));
    std::ranges::partial_sort(waits, waits.begin() + round.size());
    for (std::size_t r = 0; r < round.size(); ++r) taken[round[r] = waits[r].second] = true;
    chosen.insert(chosen.end(), round.begin(), round.end());

    const std::vector<float> to_round = PatchMemory(select_rows(short_tokens.view(), round)).distances(short_tokens);
    for (std::size_t i = 0; i < tokens.rows(); ++i) distances[i] = std::min(distances[i], to_round[i]);
    progress.advance(round.size());
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace

Coreset::Coreset(std::size_t size, std::size_t pool_size, std::size_t token_size, std::uint64_t seed,
                 Observer& observer)
    : size_(size), pool_size_(pool_size), random_(seed), observer_(observer), pool_(pool_size, token_size) {
  pool_.resize_rows(0);  // Its room stays, so it is never copied as it grows.
}

std::size_t Coreset::bytes_each(std::size_t token_size) { return token_size + kFoldedSize + 64; }

void Coreset::add(std::size_t image, const Tokens& tokens) {
  const auto append = [&](const Tokens& more) {
    pool_.resize_rows(pool_.rows() + more.rows());
    std::ranges::copy(more.values(), pool_.values().last(more.values().size()).begin());
  };
  if (pool_.rows() + tokens.rows() > pool_size_) {
    Choice kept = choose();
    pool_.resize_rows(0);
    append(kept.tokens);
    images_ = std::move(kept.images);
    first_whole_ = image;
  }
  append(tokens);
  images_.resize(pool_.rows(), image);
}

MatrixView<const std::int8_t> Coreset::tokens_of(std::size_t image) const {
  if (image < first_whole_) return {};
  const auto [first, end] = std::equal_range(images_.begin(), images_.end(), image);
  return pool_.view().row_range(first - images_.begin(), end - first);
}

void Coreset::remove(const Indices& images) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < pool_.rows(); ++row) {
    if (std::ranges::binary_search(images, images_[row])) continue;
    if (kept < row) std::ranges::copy(pool_.row(row), pool_.row(kept).begin());
    images_[kept++] = images_[row];
  }
  pool_.resize_rows(kept);
  images_.resize(kept);
}

Coreset::Choice Coreset::choose() {
  const Indices rows = spread_out(pool_, size_, random_, observer_);
  return {select_rows(std::as_const(pool_).view(), rows), select(images_, rows)};
}

}  // namespace svmtool
