#pragma once

#include <algorithm>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// Union-find on 0 ... count - 1. The root of a set is its lowest member, so it does not depend on the order of joins.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(all_indices(count)) {}

  std::size_t root(std::size_t member) {
    while (parent_[member] != member) {
      parent_[member] = parent_[parent_[member]];
      member = parent_[member];
    }
    return member;
  }

  void join(std::size_t a, std::size_t b) {
    const std::size_t root_a = root(a);
    const std::size_t root_b = root(b);
    parent_[std::max(root_a, root_b)] = std::min(root_a, root_b);
  }

 private:
  Indices parent_;
};

}  // namespace svmtool
