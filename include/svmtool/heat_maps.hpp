#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>

#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"

// Showing where a good-parts model found an image unusual. Colour follows the score, so it means the same in every
// image: none up to 0.8, yellow at the threshold of 1, and red from 2. Each region of a defect has a box.
namespace svmtool {

/// The image of `sample` as 8-bit BGR, at most `max_side` pixels a side, with `finding` drawn over it.
SVMTOOL_API cv::Mat draw_heat_map(const Model& model, const Sample& sample, const Finding& finding,
                                  int max_side = 4096);

/// The image of `sample` with `evidence` drawn over it. Stronger evidence is brighter and more yellow.
SVMTOOL_API cv::Mat draw_evidence(const Model& model, const Sample& sample, const Evidence& evidence);

/// A data: address of a small JPEG of the answer's image, with whatever its prediction has to show drawn over it.
/// Empty if the image cannot be read.
SVMTOOL_API std::string preview_address(const Model& model, const Answer& answer);

/// Writes marked images into one folder: heat maps, the evidence that answers have, or for a counting model a ring
/// around each object. That of line2/007.jpg is 007-line2-HASH.map.png, with a hash of the image's whole path. So it
/// replaces nothing but an earlier map of the same file.
class SVMTOOL_API HeatMapFolder {
 public:
  /// Creates `folder`. Throws if it cannot be written to, or if maps in it would be read among the `inputs`.
  HeatMapFolder(Model model, std::string folder, std::span<const std::string> inputs = {});

  /// Sets the `map` of each answer that has not failed, on all cores. A map that cannot be made fails that answer
  /// alone.
  void write(std::span<Answer> answers) const;

 private:
  Model model_;
  std::string folder_;
};

}  // namespace svmtool
