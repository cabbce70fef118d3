// classify MODEL IMAGE...: prints each image's label and confidence.
#include <iostream>
#include <svmtool/svmtool.hpp>

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "usage: classify MODEL IMAGE...\n";
    return 2;
  }
  try {
    const auto classifier = svmtool::Classifier::load(argv[1]);
    for (int i = 2; i < argc; ++i) {
      const svmtool::Classification answer = classifier.classify(argv[i]);  // A cv::Mat would do as well.
      std::cout << argv[i] << '\t' << answer.label << '\t' << answer.confidence.value_or(0) << '\n';
    }
  } catch (const svmtool::Error& error) {
    std::cerr << error.what() << '\n' << error.advice() << '\n';
    return 1;
  }
}
