#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "features/networks/transformer.hpp"
#include "svmtool/error.hpp"
#include "svmtool/network.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// A Transformer that is loaded on first need, so that a model can be opened without its weights. Safe to use from
/// several threads.
class LazyTransformer {
 public:
  /// `settings` are the same in every call. See `NetworkWeights` for `elsewhere`.
  const Transformer& get(const NetworkSettings& settings, const std::optional<std::string>& elsewhere,
                         Observer& observer);

 private:
  std::mutex loading_;
  std::optional<Transformer> transformer_;
};

/// A fault of the weights, which must not be taken for that of the picture that showed it.
struct BrokenNetwork : Error {
  using Error::Error;
};

/// Throws BrokenNetwork unless the `values` that came out of `network` can be features.
void require_no_overflow(std::span<const float> values, const NetworkSettings& network);

}  // namespace svmtool
