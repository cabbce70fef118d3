#pragma once

#include <cstdint>

#include "base/random.hpp"
#include "features/patches.hpp"

namespace svmtool {

/// Chooses, from the patches of any number of images, the few that leave no other far from its nearest. Rare but good
/// details are then remembered, where a random choice would be mostly background.
///
/// Patches wait in a pool. Whenever that is full it is reduced to the choice so far, so memory does not grow.
class Coreset {
 public:
  /// The pool holds `pool_size` tokens, which is more than `size`.
  Coreset(std::size_t size, std::size_t pool_size, std::size_t token_size, std::uint64_t seed, Observer& observer);

  /// What a token takes while it is in the pool.
  static std::size_t bytes_each(std::size_t token_size);

  /// Adds an image's tokens to the pool. Images must come in ascending order.
  void add(std::size_t image, const Tokens& tokens);

  /// The tokens of `image`, if they are all still in the pool; or else none.
  [[nodiscard]] MatrixView<const std::int8_t> tokens_of(std::size_t image) const;

  /// Takes the tokens of `images`, which ascend, out of the pool.
  void remove(const Indices& images);

  struct Choice {
    Tokens tokens;
    Indices images;  ///< The image that each token came from.
  };
  /// Chooses at most `size` tokens, and leaves the pool as it is.
  [[nodiscard]] Choice choose();

 private:
  std::size_t size_;
  std::size_t pool_size_;
  Random random_;
  Observer& observer_;
  Tokens pool_;
  Indices images_;               ///< The image that each token in the pool came from.
  std::size_t first_whole_ = 0;  ///< The images before this one have been reduced.
};

}  // namespace svmtool
