#include "features/steps/responses.hpp"

namespace svmtool {
namespace {

int reach_at(int scale) { return 1 << (scale - 1); }

template <int Bits>
Samples shifted_right(const Plane& plane) {
  return sample_rows(plane.size(), [&](int y) { return [row = plane.row(y)](int x) { return row[x] >> Bits; }; });
}

/// The sum of the two neighbours at +-`a`, minus that of the two at +-`b`, over `Divisor`.
template <int Divisor>
Samples saddle(const Plane& plane, cv::Point a, cv::Point b) {
  return sample_rows(plane.size(), [&](int y) {
    const auto at = [&](cv::Point offset) { return plane.row(y + offset.y) + offset.x; };
    return [p = at(a), q = at(-a), r = at(b), s = at(-b)](int x) {
      return static_cast<Plane::Value>(p[x] + q[x] - r[x] - s[x]) / Divisor;
    };
  });
}

}  // namespace

Samples values_of(const Plane& plane) { return shifted_right<0>(plane); }

Samples colour_of(const Plane& plane, Channel channel) {
  return channel == Channel::kLuma ? shifted_right<3>(plane) : shifted_right<1>(plane);
}

std::vector<Samples> colours(Picture& picture) {
  std::vector<Samples> channels;
  channels.reserve(kChannels.size());
  for (const Channel channel : kChannels) channels.push_back(colour_of(picture.smooth(channel, 1), channel));
  return channels;
}

Samples difference(const Plane& fine, const Plane& coarse) {
  return sample_rows(fine.size(),
                     [&](int y) { return [a = fine.row(y), b = coarse.row(y)](int x) { return a[x] - b[x]; }; });
}

Samples band_pass(Picture& picture, Channel channel, int scale) {
  return difference(picture.smooth(channel, scale - 1), picture.smooth(channel, scale));
}

Samples slope(Picture& picture, Channel channel, int scale, cv::Point direction) {
  const Plane& plane = picture.smooth(channel, scale);
  const cv::Point offset = direction * reach_at(scale);
  return sample_rows(plane.size(), [&](int y) {
    const Plane::Value* ahead = plane.row(y + offset.y) + offset.x;
    const Plane::Value* behind = plane.row(y - offset.y) - offset.x;
    return [=](int x) { return ahead[x] - behind[x]; };
  });
}

Samples edge_strength(Picture& picture, Channel channel, int scale) {
  return magnitudes(slope(picture, channel, scale, {1, 0}), slope(picture, channel, scale, {0, 1}));
}

Samples line_strength(Picture& picture, Channel channel, int scale) {
  // The Hessian's eigenvalues differ by the length of (f_xx - f_yy, 2 f_xy).
  const Plane& plane = picture.smooth(channel, scale);
  const int d = reach_at(scale);
  return magnitudes(saddle<1>(plane, {d, 0}, {0, d}), saddle<2>(plane, {d, d}, {d, -d}));
}

}  // namespace svmtool
