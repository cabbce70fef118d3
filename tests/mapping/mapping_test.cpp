#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "base/indices.hpp"
#include "mapping/cells.hpp"
#include "mapping/grid.hpp"
#include "mapping/map_file.hpp"
#include "support/synthetic.hpp"

namespace svmtool::test {
namespace {

using ::testing::ElementsAre;

TEST(MapGrid, HasEachCellInJustTheWindowThatHoldsItsMiddle) {
  for (const int stride : {1, 3, 7, 200}) {
    const MapGrid grid = MapGrid::with_stride({101, 37}, stride);
    cv::Mat_<int> visits(grid.cells, 0);
    for (const cv::Rect& window : grid.windows({16, 10})) {
      visits(window) += 1;
      const cv::Rect pixels = grid.pixels_of(window);
      EXPECT_EQ(pixels.x / 16, (pixels.br().x - 1) / 16);
      EXPECT_EQ(pixels.y / 10, (pixels.br().y - 1) / 10);
    }
    EXPECT_EQ(cv::countNonZero(visits != 1), 0) << stride;
  }
}

TEST(Legend, KeepsTheValuesOfALabelRasterAndNumbersOtherClasses) {
  const auto values = [](const std::vector<std::string>& classes) {
    std::vector<int> found;
    for (const MapKey& key : make_legend(classes)) found.push_back(key.value);
    return found;
  };
  EXPECT_THAT(values({"10", "255", "3"}), ElementsAre(10, 255, 3));
  EXPECT_THAT(values({"10", "water"}), ElementsAre(1, 2));
  EXPECT_THAT(values({"0", "5"}), ElementsAre(1, 2));  // In a map, 0 is no label.
}

TEST(CellClassifier, GivesTheLabelsAndAbstentionsOfPredict) {
  const Model model = train(blobs({40, 40, 40}, 2)).model;
  const Features unseen = blobs({100, 100, 100, 100}, 3, 5);
  const Abstention rule{0.8, 1.5};
  std::vector<MapCell> cells(unseen.samples.size());
  CellClassifier(*head_if<ClassifierHead>(model), model.space(), rule)
      .classify(unseen.vectors, all_indices(cells.size()), cells);
  const std::vector<Prediction> predictions = predict(model, unseen);
  std::set<MapCell::Kind> kinds;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view reason = rule.reason(predictions[i].confidence(), predictions[i].novelty);
    ASSERT_EQ(cells[i].kind, reason.empty()          ? MapCell::Labelled
                             : reason == "uncertain" ? MapCell::Uncertain
                                                     : MapCell::Unfamiliar);
    ASSERT_EQ(cells[i].best, predictions[i].best());
    ASSERT_NEAR(cells[i].confidence, 100 * predictions[i].confidence().value(), 0.51);
    kinds.insert(cells[i].kind);
  }
  EXPECT_EQ(kinds.size(), 3U);
}

}  // namespace

}  // namespace svmtool::test
