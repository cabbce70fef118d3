#include "video/video.hpp"

#include <fmt/format.h>
#include <future>
#include <utility>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "video/decoder.hpp"

namespace svmtool {

void read_video(const std::string& path, const VideoOptions& options,
                const std::function<void(std::vector<Sample>)>& take, Observer& observer) {
  constexpr std::size_t kBatchBytes = 24 * kMebibyte;
  const std::size_t threads = thread_count();
  VideoDecoder decoder(path, options.max_pixels, threads);
  std::size_t number = 0;
  const auto read_batch = [&] {
    std::vector<Sample> batch;
    // Each thread gets as many frames as the others, so that none waits at the end of a batch.
    for (std::size_t bytes = 0; batch.size() % threads != 0 || (bytes < kBatchBytes && batch.size() < 32 * threads);) {
      if (!decoder.next()) break;
      if (number++ % options.every != 0) continue;
      batch.push_back({.path = path, .pixels = decoder.pixels(), .frame = number - 1, .time = decoder.time()});
      bytes += 3 * batch.back().pixels->total();
    }
    return batch;
  };
  for (std::vector<Sample> batch = read_batch(); !batch.empty();) {
    throw_if_cancelled(observer);
    observer.progress("reading the video", number, std::max(number + 1, decoder.expected_frames()));
    std::future<std::vector<Sample>> next = std::async(std::launch::async, read_batch);
    take(std::move(batch));
    batch = next.get();
  }
  observer.progress("reading the video", number, number);
  if (number == 0)
    throw Error("no frame of the video can be read" + (decoder.fault().empty() ? "" : ": " + decoder.fault()));
  if (!decoder.fault().empty())
    throw Error(fmt::format("the video cannot be read after frame {}: {}", number - 1, decoder.fault()));
}

}  // namespace svmtool
