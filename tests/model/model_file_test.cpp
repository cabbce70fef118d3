#include "svmtool/model/model_file.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/synthetic.hpp"
#include "svmtool/model/predictor.hpp"
#include "svmtool/training/train.hpp"

namespace svmtool::test {
namespace {

using ::testing::HasSubstr;

class ModelFile : public ::testing::Test {
 protected:
  ModelFile() {
    for (Sample& sample : data.samples) sample.label += "\n\xFF";
    Observer quiet;
    model = train_model(data, {}, {}, quiet).model;
    save_model(model, folder / "m");
    bytes = file_bytes(folder / "m");
  }

  std::string refusal(std::string_view content) {
    return error_from([&] { load_model(folder.write("bad", content)); });
  }

  /// `bytes` with one piece of the header replaced by another as long, and the checksum made right again.
  [[nodiscard]] std::string forged(std::string_view old, std::string_view replacement) const {
    std::string body = bytes.substr(0, bytes.size() - 8);
    body.replace(body.find(old), old.size(), replacement);
    const std::array checksum{hash_bytes(body)};
    return body.append(bytes_of(std::span<const std::uint64_t>(checksum)));
  }

  TemporaryFolder folder;
  Dataset data = blobs({12, 12, 12}, 2);
  Model model;
  std::string bytes;
};

TEST_F(ModelFile, PredictsTheSameAfterARoundTrip) {
  const Predictor loaded(load_model(folder / "m"));
  EXPECT_EQ(loaded.model().classes, model.classes);
  const Matrix<float> unseen = random_matrix(20, 6, 9);
  const std::vector<Prediction> before = Predictor(model).predict(unseen);
  const std::vector<Prediction> after = loaded.predict(unseen);
  for (std::size_t i = 0; i < before.size(); ++i) {
    EXPECT_EQ(before[i].scores, after[i].scores);
    EXPECT_EQ(before[i].probabilities, after[i].probabilities);
    EXPECT_EQ(before[i].novelty, after[i].novelty);
  }
}

TEST_F(ModelFile, IsRefusedWhenCutOrAlteredAnywhere) {
  ASSERT_GT(bytes.size(), 2000U);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string altered = bytes;
    altered[at] = static_cast<char>(altered[at] ^ 1 << at % 8);
    ASSERT_THAT(refusal(altered), HasSubstr("bad: ")) << at;
    ASSERT_THAT(refusal(bytes.substr(0, at)), HasSubstr("bad: ")) << at;
  }
  EXPECT_THAT(refusal(bytes + "x"), HasSubstr("checksum"));
}

TEST_F(ModelFile, IsRefusedWithFalseFieldsUnderARightChecksum) {
  ASSERT_EQ(refusal(forged("\"version\":1", "\"version\":1")), "no error");
  EXPECT_THAT(refusal(forged("\"version\":1", "\"version\":2")), HasSubstr("upgrade svmtool"));
  EXPECT_THAT(refusal(forged("\"classes\":3", "\"classes\":9")), HasSubstr("damaged"));
  EXPECT_THAT(refusal(forged("\"size\":6", "\"size\":7")), HasSubstr("damaged"));
  EXPECT_THAT(refusal(forged("\"kernel\"", "\"colonl\"")), HasSubstr("damaged"));
  EXPECT_THAT(refusal(forged("\"log\"", "\"new\"")), HasSubstr("upgrade svmtool"));
  EXPECT_THAT(refusal("<html>a page that is long enough</html>"), HasSubstr("not an svmtool model"));
}

TEST(Calibration, MovesTheTopProbabilityAlongItsLineAndKeepsTheOrder) {
  const std::vector scores{std::log(6.0), std::log(1.0), std::log(3.0)};
  EXPECT_NEAR(Calibration().probabilities(scores)[0], 0.6, 1e-12);
  const std::vector<double> remapped = Calibration{1, {0.5, 0.7}, {0.4, 0.5}}.probabilities(scores);
  EXPECT_NEAR(remapped[0], 0.45, 1e-6);
  EXPECT_NEAR(remapped[0] + remapped[1] + remapped[2], 1, 1e-12);
  EXPECT_GT(remapped[0], remapped[2]);
  EXPECT_GT(remapped[2], remapped[1]);
}

TEST(Novelty, IsTheNearestDistanceOverTheClassSpacing) {
  Dataset data = blobs({3, 3}, 0, 1, 1);
  std::ranges::copy(std::array{0.F, 2.F, 4.F, 100.F, 101.F, 102.F}, data.features.values().begin());
  Observer quiet;
  const Predictor predictor(train_model(data, {}, {}, quiet).model);
  Matrix<float> queries(2, 1);
  queries(0, 0) = 10;
  queries(1, 0) = 95;
  EXPECT_EQ(predictor.predict(queries)[0].novelty, 3);
  EXPECT_EQ(predictor.predict(queries)[1].novelty, 5);
}

}  // namespace
}  // namespace svmtool::test
