#include "tuning/augmentation.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "nn/transformer.hpp"

namespace svmtool {

cv::Mat augmented(const cv::Mat& pixels, const Augmentation& augmentation, Random& random) {
  const auto within = [&](double reach) { return augmentation.distortion * reach * (2 * random.uniform() - 1); };
  const double side = augmentation.side;
  const double zoom = 1 + 0.18 * augmentation.distortion + within(0.22);
  const double stretch = std::exp(within(0.1));
  // Scaling comes first, by the network's own rule, so that a view is as sharp as an image that the model will meet.
  const cv::Mat scaled = scaled_to(pixels, {cvRound(side * zoom * stretch), cvRound(side * zoom / stretch)});

  const double degrees =
      within(10) + (augmentation.flips == Flips::All ? 90 * static_cast<double>(random.below(4)) : 0);
  const cv::Point2f centre(static_cast<float>(scaled.cols - 1) / 2, static_cast<float>(scaled.rows - 1) / 2);
  cv::Mat1d move = cv::getRotationMatrix2D(centre, degrees, 1);
  move(0, 2) += (side - scaled.cols) / 2 + within(0.07 * side);
  move(1, 2) += (side - scaled.rows) / 2 + within(0.07 * side);
  cv::Mat view;
  cv::warpAffine(scaled, view, move, {augmentation.side, augmentation.side}, cv::INTER_CUBIC, cv::BORDER_REFLECT);
  if (augmentation.flips != Flips::None && random.below(2) == 1) cv::flip(view, view, 1);

  const double mean = cv::mean(view.reshape(1))[0];
  const double contrast = 1 + within(0.2);
  view.convertTo(view, -1, contrast, mean * (1 + within(0.2) - contrast));
  return view;
}

}  // namespace svmtool
