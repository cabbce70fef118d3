#include "tasks/defects/masks.hpp"

#include <fmt/format.h>

#include <bit>
#include <climits>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "image/decode.hpp"
#include "platform/files.hpp"
#include "tasks/defects/head.hpp"

namespace svmtool {
namespace {

/// Larger images are compared with their masks at this size, which is far finer than any map.
constexpr int kLongestSide = 1024;

/// Floats of one sign are in the order of their bits, so the exponent and ten bits more make a bin.
constexpr float kMinScore = 0x1p-10F;
constexpr float kMaxScore = 0x1p10F;
constexpr std::size_t bin_of(float score) {
  return (std::bit_cast<std::uint32_t>(std::clamp(score, kMinScore, kMaxScore)) -
          std::bit_cast<std::uint32_t>(kMinScore)) >>
         13U;
}

/// Non-zero where the image, of `size`, is defective.
cv::Mat read_mask(const std::string& path, cv::Size size, DecodeOptions options) {
  // It is reduced only once it is black and white, or a mask of 0 and 1 would fade.
  options.max_side = INT_MAX;
  options.ranges = {IntensityRange{0, 255}, IntensityRange{0, 1}};
  const cv::Mat colours = decode_image(FileBytes(path).view(), options).pixels;
  const double stretch = static_cast<double>(colours.cols) * size.height / colours.rows / size.width;
  if (std::abs(stretch - 1) > 0.02) {
    throw Error(fmt::format("the mask is {} x {} pixels, but its picture is {} x {}", colours.cols, colours.rows,
                            size.width, size.height));
  }
  const auto over_channels = [&](cv::ReduceTypes choice) {
    cv::Mat levels;
    cv::reduce(colours.reshape(1, static_cast<int>(colours.total())), levels, 1, choice);
    return levels.reshape(1, colours.rows);
  };
  const cv::Mat levels = over_channels(cv::REDUCE_MAX);
  double least = 0;
  double most = 0;
  cv::minMaxLoc(levels, &least, &most);
  // Masks come as 0 and 1, or with a number for each defect; or as 0 and 255, with ripples if they are JPEGs.
  const double black = most < 128 ? 0 : most / 8;
  if (least <= black) return levels > black;
  // What is transparent has been laid over white.
  cv::Mat painted = over_channels(cv::REDUCE_MIN) < 255;
  if (cv::countNonZero(painted) == 0) return levels > black;
  if (cv::countNonZero(~painted) > 0) return painted;
  throw Error("the mask is nowhere black or transparent", "paint what is good in black");
}

}  // namespace

PixelScores::PixelScores() : bins_(bin_of(kMaxScore) + 1) {
  for (std::size_t b = 0; b < bins_.size(); ++b) bins_[b].score = static_cast<double>(b);
}

std::size_t PixelScores::bytes_for(cv::Size size, bool has_masks) {
  // A mask is decoded to colours, and then has a few planes of levels. The scores are floats, beside two planes.
  const std::size_t pixels = static_cast<std::size_t>(size.width) * size.height;
  return (has_masks ? 10 * pixels : 0) + 6 * std::min<std::size_t>(pixels, kLongestSide * kLongestSide);
}

void PixelScores::add(const Finding& finding, const std::set<std::string>& masks, const DecodeOptions& limits) {
  const double scale =
      std::min(1.0, static_cast<double>(kLongestSide) / std::max(finding.size.width, finding.size.height));
  const cv::Size size(cvCeil(finding.size.width * scale), cvCeil(finding.size.height * scale));
  const cv::Mat scores = score_map(finding, size);
  cv::Mat defective(size, CV_8U, cv::Scalar(0));
  for (const std::string& mask : masks) {
    cv::Mat one;
    cv::resize(naming_file(mask, [&] { return read_mask(mask, finding.size, limits); }), one, size, 0, 0,
               cv::INTER_NEAREST_EXACT);
    defective |= one;
  }
  const double weight = static_cast<double>(finding.size.width) * finding.size.height / size.area();
  const std::scoped_lock lock(mutex_);
  for (int i = 0; i < size.area(); ++i) {
    ScoreCount& bin = bins_[bin_of(scores.ptr<float>()[i])];
    // Whole numbers add up the same in any order.
    (defective.data[i] > 0 ? bin.positives : bin.negatives) += std::round(16 * weight);
  }
}

double PixelScores::defective_share() const {
  ScoreCount all;
  for (const ScoreCount& bin : bins_) all = {0, all.positives + bin.positives, all.negatives + bin.negatives};
  return all.positives / std::max(1.0, all.positives + all.negatives);
}

std::optional<double> PixelScores::auroc() const {
  const std::optional<Roc> roc = roc_curve(bins_);
  return roc ? std::optional(roc->auroc) : std::nullopt;
}

}  // namespace svmtool
