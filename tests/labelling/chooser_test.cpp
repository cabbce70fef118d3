#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "labelling/chooser.hpp"
#include "labelling/clusters.hpp"
#include "labelling/guesser.hpp"
#include "labelling/pool.hpp"
#include "svmtool/features.hpp"

namespace svmtool::test {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

/// Points in the unit square. The class is the side of x = 0.5, except that a strip of 0.1 around it is a coin's toss.
/// So no classifier is wrong on less than 5 %.
struct NoisySquare {
  explicit NoisySquare(std::size_t count) {
    Random random(1);
    Matrix<float> points(count, 2);
    for (std::size_t i = 0; i < count; ++i) {
      for (float& value : points.row(i)) value = static_cast<float>(random.uniform());
      const bool is_tossed = std::abs(points(i, 0) - 0.5) < 0.05;
      truth.push_back(static_cast<ClassId>(is_tossed ? random.below(2) : points(i, 0) > 0.5));
    }
    data = table_features(std::vector<Sample>(count), points);
  }

  Features data;
  std::vector<ClassId> truth;
};

Annotations no_annotations(std::size_t count) {
  return {{"a", "b"}, std::vector<std::optional<ClassId>>(count), std::vector<bool>(count)};
}

TEST(Clusters, AreTheClumpsWithTheLargestAndTheMostCentralFirst) {
  Matrix<float> points(8, 1);
  std::ranges::copy(std::vector<float>{0, 100, 1, 101, 3, 104, 50, 7}, points.values().begin());
  Random random(0);
  EXPECT_THAT(find_clusters(points, all_indices(8), 3, 8, random),
              ElementsAre(ElementsAre(4, 2, 0, 7), ElementsAre(3, 1, 5), ElementsAre(6)));
  EXPECT_THAT(find_clusters(Matrix<float>(3, 1), all_indices(3), 2, 3, random),
              ElementsAre(UnorderedElementsAre(0, 1, 2)));
}

// Newcombe, Statistics in Medicine 17, 1998, has these two among its examples.
TEST(ErrorEstimate, IsWilsonsInterval) {
  EXPECT_NEAR(estimate_error(81, 263).low, 0.2553, 1e-4);
  EXPECT_NEAR(estimate_error(81, 263).high, 0.3662, 1e-4);
  EXPECT_NEAR(estimate_error(0, 20).low, 0, 1e-9);
  EXPECT_NEAR(estimate_error(0, 20).high, 0.1611, 1e-4);
}

TEST(RandomSample, EndsAtTheFirstOpenPictureAndPassesOverSkippedOnes) {
  const Pool pool(NoisySquare(6).data, {5, 4, 3, 2, 1, 0}, 0);
  Annotations annotations = no_annotations(6);
  for (const std::size_t row : {5, 3, 1, 0}) annotations.labels[row] = 0;
  annotations.excluded[4] = true;
  EXPECT_THAT(random_sample(pool, annotations), ElementsAre(5, 3));
}

TEST(Chooser, AsksNearTheBoundaryAndEstimatesTheErrorFromRandomPicturesAlone) {
  const NoisySquare square(3000);
  const Pool pool(square.data, all_indices(3000), 0);
  Guesser guesser(pool, 1 << 20);
  Annotations annotations = no_annotations(3000);
  Guesses guesses;
  Indices uncertain;
  for (int round = 0; round < 15; ++round) {
    for (const ChosenImage& chosen : choose_images(pool, annotations, guesses, 20)) {
      annotations.labels[chosen.row] = square.truth[chosen.row];
      if (chosen.reason == Reason::Uncertain) uncertain.push_back(chosen.row);
    }
    guesses = guesser.learn(annotations, Observer::none());
  }
  const auto error_on = [&](const Indices& rows) {
    const auto is_wrong = [&](std::size_t row) { return guesses.rows[row].best != square.truth[row]; };
    return static_cast<double>(std::ranges::count_if(rows, is_wrong)) / static_cast<double>(rows.size());
  };
  EXPECT_EQ(annotations.labelled().size(), 300);
  EXPECT_NEAR(static_cast<double>(guesses.estimate.checked), 50, 5);
  EXPECT_NEAR(error_on(all_indices(3000)), 0.05, 0.02);
  EXPECT_LT(guesses.estimate.low, 0.05);
  EXPECT_GT(guesses.estimate.high, 0.05);
  EXPECT_GT(error_on(uncertain), guesses.estimate.high) << "an estimate from these would mislead";
}

}  // namespace
}  // namespace svmtool::test
