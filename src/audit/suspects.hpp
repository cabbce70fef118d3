#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "svmtool/audit.hpp"

namespace svmtool {

/// Puts the least probable label first.
inline void rank_suspects(std::vector<SuspectLabel>& suspects) {
  std::ranges::sort(suspects, {},
                    [](const SuspectLabel& suspect) { return std::pair(suspect.label_probability, suspect.sample); });
}

}  // namespace svmtool
