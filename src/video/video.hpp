#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/observer.hpp"

// The frames of a video file, through FFmpeg's libraries, which are loaded on first need.
namespace svmtool {

struct VideoOptions {
  std::size_t every = 1;  ///< Only frames whose number is a multiple of this are kept.
  std::uint64_t max_pixels = kDefaultMaxPixels;
};

/// Hands the frames of a local file to `take` as samples with upright pixels, in order, on the calling thread. The next
/// batch is decoded meanwhile, so no more than two are held. A file that is damaged or cut off gives the frames up to
/// there, and then throws an Error that leaves out its name.
void read_video(const std::string& path, const VideoOptions& options,
                const std::function<void(std::vector<Sample>)>& take, Observer& observer);

}  // namespace svmtool
