#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "features/patches.hpp"

namespace svmtool {

/// Patch tokens, laid out to find the nearest to each of many others. The search is exact: one product of 8-bit
/// matrices by the network's own routine, of which only each row's largest value is kept. Safe to use from several
/// threads.
class PatchMemory {
 public:
  /// The most that a model remembers. The size of its file and the time of a prediction follow from this.
  static constexpr std::size_t kCapacity = 16384;

  explicit PatchMemory(Tokens tokens);

  [[nodiscard]] const Tokens& tokens() const { return tokens_; }

  /// For each of `queries`, 1 less its cosine with the nearest token, leaving out those at the positions `held_out`.
  [[nodiscard]] std::vector<float> distances(MatrixView<const std::int8_t> queries,
                                             std::span<const std::size_t> held_out = {}) const;

 private:
  static constexpr std::size_t kBlock = 2048;

  Tokens tokens_;
  std::vector<Linear> blocks_;  ///< The tokens at unit length, kBlock to a block.
};

}  // namespace svmtool
