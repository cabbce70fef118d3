#include "tuning/tuner.hpp"

#include <gmock/gmock.h>

#include "base/hash.hpp"
#include "learning/folds.hpp"
#include "support/synthetic.hpp"
#include "support/tiny_network.hpp"
#include "tasks/table.hpp"

namespace svmtool::test {
namespace {

/// Noise in three colours, which the frozen network tells apart.
Features tinted_noise() {
  const auto weights = std::make_shared<const std::string>(tiny_weights());
  const NetworkSettings network{
      .sha256 = Sha256().add(*weights).finish(), .shape = kTinyShape, .side = kTinySide, .weights = weights};
  Dataset images;
  Random random(1);
  for (std::size_t i = 0; i < 150; ++i) {
    cv::Mat pixels(kTinySide, kTinySide, CV_8UC3);
    for (std::size_t k = 0; k < 3 * pixels.total(); ++k)
      pixels.data[k] = static_cast<std::uint8_t>(random.below(150) + (k % 3 == i % 3 ? 60 : 0));
    images.samples.push_back(
        {.path = std::to_string(i), .target = std::to_string(i % 3), .pixels = pixels, .independent = true});
  }
  LoadOptions loading;
  loading.target = image_space(parse_feature_set("network"), {.network = network});
  return extract_features(images, loading);
}

struct TuningLog : Observer {
  std::string notes;
  std::string last_status;
  void note(std::string_view message) override { notes += message; }
  void status(std::string_view text) override { last_status = text; }
};

struct Tuner : ::testing::Test {
  Features features = tinted_noise();
  LabelledData data{features, choose_task("", features.samples), Split::Shuffled};
  TrainingOptions options{.tuning = {.epochs = 12, .flips = Flips::None, .side = kTinySide, .resumable = false}};
  Recipe recipe = make_recipe(data, data.rows, options);
  TuningLog log;
};

TEST_F(Tuner, ARunThatDivergesStartsAgainAndRecovers) {
  EXPECT_TRUE(tune_adapters(data, recipe, options, 0, log));
  EXPECT_THAT(log.notes, ::testing::Not(::testing::HasSubstr("diverged")));
  recipe.rate = 1;
  EXPECT_TRUE(tune_adapters(data, recipe, options, 0, log));
  EXPECT_THAT(log.notes, ::testing::HasSubstr("diverged"));
  EXPECT_LT(std::stod(log.last_status.substr(log.last_status.find_first_of("0123456789"))), 25);  // Chance is 67 %.
}

TEST_F(Tuner, ItGivesUpWhereItGainsNothing) {
  recipe.to_beat = 0;
  EXPECT_FALSE(tune_adapters(data, recipe, options, 0, log));
  recipe.to_beat = 0.5;
  EXPECT_TRUE(tune_adapters(data, recipe, options, 0, log));
}

TEST_F(Tuner, NoFoldHoldsOutAnImageThatWasTunedOn) {
  Indices held_out;
  for (const Fold& fold :
       make_search_folds(LabelledData(data, features, recipe.tuned), data.rows, 3, Split::Shuffled, 0)) {
    held_out.insert(held_out.end(), fold.held_out.begin(), fold.held_out.end());
    EXPECT_TRUE(std::ranges::includes(fold.training, recipe.tuned));
  }
  EXPECT_THAT(held_out, ::testing::UnorderedElementsAreArray(recipe.held_out));
}

}  // namespace
}  // namespace svmtool::test
