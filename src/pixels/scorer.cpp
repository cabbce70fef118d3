#include "pixels/scorer.hpp"

#include <opencv2/core.hpp>

#include "nn/arithmetic.hpp"
#include "pixels/stored_floats.hpp"

namespace svmtool {
namespace {

/// The names of its arrays start with `name`.
nlohmann::json write_machine(const LandmarkMachine& machine, const std::string& name, ContainerWriter& file) {
  put_floats(name + "_means", machine.means, file);
  put_floats(name + "_gains", machine.gains, file);
  put_floats(name + "_landmarks", machine.landmarks.values(), file);
  put_floats(name + "_weights", machine.weights.values(), file);
  put_floats(name + "_biases", machine.biases, file);
  return {{"landmarks", machine.landmarks.rows()}, {"spacing", machine.spacing}};
}

LandmarkMachine read_machine(const std::string& name, const nlohmann::json& field, std::size_t inputs,
                             std::size_t outputs, const ContainerReader& file) {
  constexpr std::size_t kMaxLandmarks = 100'000;
  const std::size_t count = file.count(field.at("landmarks"), 1, kMaxLandmarks);
  return {read_floats(name + "_means", inputs, file),
          read_floats(name + "_gains", inputs, file),
          read_matrix(name + "_landmarks", count, inputs + 2, file),
          read_matrix(name + "_weights", outputs, count, file),
          read_floats(name + "_biases", outputs, file),
          static_cast<float>(std::clamp(file.positive(field.at("spacing")), 1e-9, 1e9))};
}

}  // namespace

void PixelScorer::score(const FilterWindow& filters, std::span<const Plane> of_patches, int novelty_step,
                        WindowScores& scores) const {
  constexpr std::size_t kRowsAtOnce = 16;
  const cv::Size size = scores.covered.size();
  const auto width = static_cast<std::size_t>(size.width);
  scores.missing = filters.missing();
  for (std::size_t c = 0; c < pixels.outputs(); ++c) scores.planes.emplace_back(size, 0.0F);
  if (novelty_step > 0) scores.novelty = Plane(size, 0.0F);
  parallel_chunks(size.height, kRowsAtOnce, [&](std::size_t first, std::size_t count) {
    Matrix<float> features(pixels.inputs(), aligned(width) + kRowAlignment);
    Matrix<float> out(pixels.outputs(), aligned(width));
    const MatrixView<float> columns = features.view().col_range(0, width);
    for (auto y = static_cast<int>(first); y < static_cast<int>(first + count); ++y) {
      if (!scores.missing.empty() && cv::countNonZero(scores.missing.row(y)) == size.width) continue;
      filters.describe({0, y}, columns);
      for (std::size_t p = 0; p < of_patches.size(); ++p)
        std::copy_n(of_patches[p][y], width, &columns(columns.rows - of_patches.size() + p, 0));
      pixels.score(columns, out.view(), novelty_step > 0 && y % novelty_step == 0 ? scores.novelty[y] : nullptr);
      for (std::size_t c = 0; c < out.rows(); ++c) std::copy_n(&out(c, 0), width, scores.planes[c][y]);
    }
  });
  for (Plane& plane : scores.planes) {
    cv::patchNaNs(plane);
    if (!scores.missing.empty()) plane.setTo(0, scores.missing);
  }
}

nlohmann::json PixelScorer::write(ContainerWriter& file) const {
  nlohmann::json field{{"scales", scales}, {"pixels", write_machine(pixels, "pixel", file)}};
  if (patches) field["patches"] = write_machine(*patches, "patch", file);
  return field;
}

PixelScorer PixelScorer::read(const nlohmann::json& field, const PixelView& view, std::size_t outputs,
                              const ContainerReader& file) {
  PixelScorer scorer{file.count(field.at("scales"), 0, kFilterScales.size())};
  std::size_t inputs = filter_count(view.channels.projection.rows(), scorer.scales);
  if (view.settings.network) {
    scorer.patches = std::make_shared<const LandmarkMachine>(
        read_machine("patch", field.at("patches"), view.token_size(), outputs * kCellsPerPatch * kCellsPerPatch, file));
    inputs += 2 * outputs;
  }
  scorer.pixels = read_machine("pixel", field.at("pixels"), inputs, outputs, file);
  return scorer;
}

}  // namespace svmtool
