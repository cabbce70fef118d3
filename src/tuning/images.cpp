#include "tuning/images.hpp"

#include <algorithm>

#include "features/tuning_memory.hpp"
#include "nn/transformer.hpp"
#include "platform/files.hpp"

namespace svmtool {

TuningImages::TuningImages(std::span<const Sample> samples, const DecodeOptions& decoding, int side)
    : samples_(samples), reader_(decoding), most_side_(kept_side(side)) {}

cv::Mat TuningImages::get(std::size_t row) {
  constexpr double kSlowPixels = 512 * 512;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = kept_.find(row); found != kept_.end()) return found->second;
  }
  const Sample& sample = samples_[row];
  const Image image = naming_file(sample.name(), [&] {
    Image read;
    try {
      read = reader_.read(sample);
    } catch (const Error& error) {
      throw Error(
          error.what(),
          error.advice().empty() ? "tuning needs the images themselves, and not only their features" : error.advice(),
          error.diagnosis());
    }
    if (reader_.content_of(sample, read) != sample.content)
      throw Error("the image has changed since its features were measured", "train on the images as they are now");
    return read;
  });
  cv::Mat pixels =
      scaled_to(image.pixels, {std::min(image.pixels.cols, most_side_), std::min(image.pixels.rows, most_side_)});
  const std::size_t bytes = pixels.total() * pixels.elemSize();
  const std::scoped_lock lock(mutex_);
  if (cv::Size2d(image.full_size).area() > kSlowPixels && kept_bytes_ + bytes <= kMaxKeptBytes &&
      kept_.emplace(row, pixels).second)
    kept_bytes_ += bytes;
  return pixels;
}

}  // namespace svmtool
