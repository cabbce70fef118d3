#include "image/colour.hpp"

#include <mutex>
#include <opencv2/imgproc.hpp>

namespace svmtool {
namespace {

/// The product of two fractions of 255.
std::uint8_t times(unsigned a, unsigned b) { return static_cast<std::uint8_t>((a * b + 127) / 255); }

}  // namespace

cv::Mat bgr_from_inverted_cmyk(const cv::Mat& cmyk) {
  cv::Mat bgr(cmyk.size(), CV_8UC3);
  for (int y = 0; y < cmyk.rows; ++y) {
    const auto* row = cmyk.ptr<cv::Vec4b>(y);
    std::transform(row, row + cmyk.cols, bgr.ptr<cv::Vec3b>(y), [](const cv::Vec4b& light) {
      return cv::Vec3b(times(light[2], light[3]), times(light[1], light[3]), times(light[0], light[3]));
    });
  }
  return bgr;
}

cv::Mat on_canvas(const cv::Mat& frame, cv::Point corner, cv::Size canvas) {
  if (frame.size() == canvas) return frame;
  cv::Mat whole = cv::Mat::zeros(canvas, frame.type());
  frame.copyTo(whole(cv::Rect(corner, frame.size())));
  return whole;
}

cv::Mat over_white(const cv::Mat& pixels, bool premultiplied) {
  const int colours = pixels.channels() - 1;
  cv::Mat opaque(pixels.size(), CV_8UC(colours));
  for (int y = 0; y < pixels.rows; ++y) {
    const std::uint8_t* in = pixels.ptr(y);
    std::uint8_t* out = opaque.ptr(y);
    for (int x = 0; x < pixels.cols; ++x, in += colours + 1) {
      const std::uint8_t alpha = in[colours];
      for (int c = 0; c < colours; ++c) {
        const std::uint8_t covered = premultiplied ? std::min(in[c], alpha) : times(in[c], alpha);
        *out++ = static_cast<std::uint8_t>(covered + 255 - alpha);
      }
    }
  }
  return opaque;
}

cv::Mat convert_lab(const cv::Mat& colours, int conversion) {
  static std::once_flag tables;
  cv::Mat converted;
  std::call_once(tables, [&] { cv::cvtColor(cv::Mat::zeros(1, 1, CV_32FC3), converted, cv::COLOR_RGB2Lab); });
  cv::cvtColor(colours, converted, conversion);
  return converted;
}

}  // namespace svmtool
