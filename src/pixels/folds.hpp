#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "data/regions/marked_images.hpp"

// A pixel vouches for its neighbours, so folds of pixels would show far too low an error. Marks are held out in units:
// whole images where there are enough, and otherwise whole regions, or blocks of an image that is marked all over.
namespace svmtool {

struct Units {
  std::size_t count = 0;
  const char* noun = "image";      ///< "image", "group", "region" or "block".
  std::vector<std::string> cut{};  ///< The classes that are a single region, which was cut into blocks.

  [[nodiscard]] bool are_whole_images() const;
};

/// Sets the unit of each run, and cuts the runs that cross from one block to another. A class of a single region is cut
/// into blocks only `for_folds`: in a test set, those blocks would pass for independent evidence.
Units assign_units(MarkedImages& data, bool for_folds = true);

/// The fold of each of `units`, such that each class is spread over the folds, and no fold is empty.
Indices deal_units(const MarkedImages& data, std::size_t units, std::size_t folds, std::uint64_t seed);

/// `data` with only the runs that are `kept`, and the dots on those. The images keep their positions.
MarkedImages keep_runs(const MarkedImages& data, const std::function<bool(std::size_t image, const MarkedRun&)>& kept);

}  // namespace svmtool
