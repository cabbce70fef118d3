// train MODEL: learns to tell stripes from spots, on pictures that exist only in memory, and saves the model.
#include <iostream>
#include <opencv2/core.hpp>
#include <svmtool/svmtool.hpp>

namespace {

cv::Mat pattern(bool spotted, int period) {
  cv::Mat tile(period, period, CV_8UC3, cv::Scalar::all(230));
  tile(cv::Rect(0, 0, period / 2, spotted ? period / 2 : period)) = cv::Scalar(120, 60, 20);
  return cv::repeat(tile, 96 / period, 96 / period);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: train MODEL\n";
    return 2;
  }
  std::vector<svmtool::LabelledImage> images;
  for (int period = 6; period <= 28; period += 2) {
    images.push_back({pattern(true, period), "spots"});  // A file's path would do as well.
    images.push_back({pattern(false, period), "stripes"});
  }
  svmtool::ClassifierOptions options;
  options.features = "rich";
  try {
    const auto classifier = svmtool::Classifier::train(images, options);
    classifier.save(argv[1]);
    std::cout << classifier.classify(pattern(true, 15)).label << '\n';
  } catch (const svmtool::Error& error) {
    std::cerr << error.what() << '\n' << error.advice() << '\n';
    return 1;
  }
}
