#include "learning/evidence.hpp"

#include <gmock/gmock.h>

#include "support/synthetic.hpp"
#include "tasks/classes/head.hpp"
#include "tasks/classes/task.hpp"

namespace svmtool::test {
namespace {

constexpr std::size_t kWidth = 3;

/// Two classes, on a colour block, a class token and three means.
ClassifierHead head_with(const Kernel& kernel) {
  const Machine machine{{0, 1, 2, 4}, {1.5, -0.5, -2, 1}, 0.3};
  return {
      classes_task(), {"a", "b"}, {{{0.3, 0.4, 0.2, 0.5, 0.7}}, kernel, random_matrix(5, 5 * kWidth, 1), {machine}}};
}

TEST(Evidence, IsWhatAPatchAddsToTheDecisionUnderEveryKernel) {
  FeatureSpace space;
  for (const char* name : {"rgb", "network", "network.early", "network.middle", "network.late"})
    space.blocks.push_back({name, kWidth});
  const Subspace whole = whole_space(space);
  const Matrix<float> sample = random_matrix(1, 5 * kWidth, 2);
  const Matrix<float> tokens = random_matrix(4, 3 * kWidth, 3);
  const Indices first{0};
  for (const KernelType& type : kernel_types()) {
    if (type.needs_non_negative()) continue;
    const ClassifierHead head = head_with(usual_kernel({}, type, 2));
    // The second class's score, when one patch's part in the means is changed by `step`.
    const auto score = [&](std::size_t patch, float step) {
      Matrix<float> moved = sample;
      for (std::size_t j = 0; j < tokens.cols(); ++j) moved(0, 2 * kWidth + j) += step * tokens(patch, j) / 4;
      return head.predict(moved, first, whole).front().scores[1];
    };
    const Vectors weighted = head.weighting.apply(sample, first, whole);
    const Evidence evidence = evidence_of(decision_slope(head, space, weighted.row(0), {ClassId{1}}), tokens, {40, 20});
    for (std::size_t patch = 0; patch < 4; ++patch) {
      const double slope = (score(patch, 0.1F) - score(patch, -0.1F)) / 0.2;
      EXPECT_NEAR(evidence.patches.values()[patch], slope, 0.01 * std::abs(slope) + 2e-5) << type.name;
    }
    EXPECT_EQ(evidence.patches(evidence.peak.y / 10, evidence.peak.x / 20),
              std::ranges::max(evidence.patches.values()));
  }
}

}  // namespace
}  // namespace svmtool::test
