// workflow PHOTOS NEW_PHOTOS [FEATURES]: cross-validates a folder of class folders, writes report.html, trains
// photos.model, and labels the new pictures a batch at a time.
#include <iostream>
#include <svmtool/cross_validation.hpp>
#include <svmtool/output.hpp>
#include <svmtool/prediction.hpp>
#include <svmtool/report.hpp>

namespace {

/// Overriding `progress` would show a bar, and `cancelled` would stop the work.
struct ShowWarnings : svmtool::Observer {
  void warning(const svmtool::Warning& warning) override { std::cerr << "warning: " << warning.message << '\n'; }
};

void run(const std::string& photos, const std::string& new_photos, const std::string& features) {
  ShowWarnings observer;
  svmtool::LoadOptions loading;
  loading.features.sets = {svmtool::parse_feature_set(features)};
  const svmtool::Features data = svmtool::load_features({photos}, loading, observer);

  const svmtool::CvResult result = svmtool::cross_validate(data, {.calibrated = true}, observer);
  std::cout << "test error " << result.rows[result.best].test_error.mean << '\n';
  svmtool::write_file("report.html", svmtool::report(data, result, svmtool::Format::Html, {photos}));

  const svmtool::Model model = svmtool::train(data, {}, observer).model;
  model.save("photos.model");

  const svmtool::PredictionWriter writer(model.classes(), {.format = svmtool::Format::Json});
  const auto print = [&](std::span<const svmtool::Answer> batch) {
    for (const svmtool::Answer& answer : batch) std::cout << writer.line(answer);
  };
  svmtool::PredictionStream stream(model, {}, print, observer);
  stream.answer(svmtool::read_dataset(new_photos, {.need_labels = false}, observer).samples);
  stream.finish();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    std::cerr << "usage: workflow PHOTOS NEW_PHOTOS [FEATURES]\n";
    return 2;
  }
  try {
    run(argv[1], argv[2], argc == 4 ? argv[3] : "rich");
  } catch (const svmtool::Error& error) {
    std::cerr << error.what() << '\n' << error.advice() << '\n';
    return 1;
  }
}
