#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

namespace svmtool {

/// The main video stream of a local file, frame by frame in the order of display. Its errors leave out the file's name.
class VideoDecoder {
 public:
  VideoDecoder(const std::string& path, std::uint64_t max_pixels, std::size_t threads);
  ~VideoDecoder();
  VideoDecoder(const VideoDecoder&) = delete;
  VideoDecoder& operator=(const VideoDecoder&) = delete;

  /// Moves to the next frame. False at the end, or where the file is damaged.
  bool next();
  /// The frame as 8-bit BGR, turned as a player would show it.
  [[nodiscard]] cv::Mat pixels();
  /// In seconds from the first frame.
  [[nodiscard]] double time() const;

  /// Why `next` stopped early. Empty if it did not.
  [[nodiscard]] const std::string& fault() const;
  /// A guess from the file's header, or 0.
  [[nodiscard]] std::size_t expected_frames() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace svmtool
