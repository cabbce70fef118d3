#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <string>

#include "svmtool/dataset.hpp"

namespace svmtool::test {

/// Blurred noise around `colour`: no two seeds share their edges.
inline cv::Mat mottled(const cv::Scalar& colour, int seed, int side = 96) {
  cv::Mat coarse(12, 12, CV_8UC3);
  cv::RNG(seed + 1).fill(coarse, cv::RNG::UNIFORM, colour - cv::Scalar::all(50), colour + cv::Scalar::all(50));
  cv::Mat picture;
  cv::resize(coarse, picture, {side, side}, 0, 0, cv::INTER_CUBIC);
  return picture;
}

/// `count` pictures in memory for each of the classes "blue", "green" and "red", named like "blue/0".
inline Dataset coloured_pictures(int count) {
  Dataset data;
  for (int channel = 0; channel < 3; ++channel) {
    const std::string name = std::array{"blue", "green", "red"}[channel];
    cv::Scalar colour = cv::Scalar::all(70);
    colour[channel] = 190;
    for (int i = 0; i < count; ++i) {
      data.samples.push_back(
          {.path = name + '/' + std::to_string(i), .target = name, .pixels = mottled(colour, channel * count + i)});
    }
  }
  return data;
}

}  // namespace svmtool::test
