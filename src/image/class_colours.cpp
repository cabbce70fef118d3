#include "image/class_colours.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <opencv2/imgproc.hpp>

namespace svmtool {
namespace {

cv::Vec3b rgb_of(std::uint32_t code) { return cv::Vec3i(code >> 16U, (code >> 8U) & 255U, code & 255U); }

}  // namespace

std::optional<cv::Vec3b> named_colour(const std::string& name) {
  std::uint32_t code = 0;
  const char* end = name.data() + name.size();
  if (name.size() != 7 || name[0] != '#' || std::from_chars(name.data() + 1, end, code, 16).ptr != end)
    return std::nullopt;
  return rgb_of(code);
}

cv::Vec3b class_colour(const std::string& name, std::size_t position) {
  if (const std::optional<cv::Vec3b> named = named_colour(name)) return *named;
  // The first classes get Okabe and Ito's palette, which the colour-blind can tell apart. Later ones get hues that lie
  // a golden angle apart.
  constexpr std::array<std::uint32_t, 10> kFirst{0xE69F00, 0x0072B2, 0x009E73, 0xCC79A7, 0x5E2B97,
                                                 0x56B4E9, 0xD55E00, 0xF0E442, 0x7A4B1E, 0x9BE564};
  if (position < kFirst.size()) return rgb_of(kFirst[position]);
  const auto step = static_cast<float>(position);
  cv::Mat_<cv::Vec3f> colour(
      1, 1,
      {std::fmod(137.508F * step, 360.0F), 0.9F - 0.2F * std::fmod(step, 3.0F), 0.95F - 0.35F * std::fmod(step, 2.0F)});
  cv::cvtColor(colour, colour, cv::COLOR_HSV2RGB);
  return colour(0) * 255;
}

}  // namespace svmtool
