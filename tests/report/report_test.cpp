#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "evaluation/folds.hpp"
#include "inspect/level_curves.hpp"
#include "support/pictures.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"
#include "tasks/classes/task.hpp"

namespace svmtool::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Table, IsAlignedByCharactersAndEscapedForEachFormat) {
  const Table table{{"name", "n"}, "lr", {{"é|_%", "10"}, {"=a\x1B", "2"}}};
  EXPECT_EQ(render(table, Format::Table), "name     n\né|_%    10\n=a\\x1B   2\n");
  EXPECT_EQ(render(table, Format::Csv), "name,n\né|_%,10\n'=a\\x1B,2\n");
  EXPECT_THAT(render(table, Format::Markdown), AllOf(HasSubstr("| é\\|\\_%  |  10 |"), HasSubstr("| --: |")));
  EXPECT_THAT(render(table, Format::Latex), HasSubstr("é\\textbar{}\\_\\% "));
}

TEST(Wrap, BreaksAtSpacesAndIndents) { EXPECT_EQ(wrap("one two three éé", 8, 2), "one two\n  three éé"); }

TEST(LevelCurves, OutlineADiscAtItsRadius) {
  Matrix<double> field(21, 21);
  for (std::size_t y = 0; y < 21; ++y) {
    for (std::size_t x = 0; x < 21; ++x)
      field(y, x) = -std::hypot(static_cast<double>(x) - 10, static_cast<double>(y) - 9);
  }
  const std::vector<LevelCurve> curves = level_curves(field, -6.5);
  ASSERT_EQ(curves.size(), 1U);
  EXPECT_GT(curves[0].size(), 40U);
  for (const cv::Point2d& point : curves[0]) EXPECT_NEAR(std::hypot(point.x - 10, point.y - 9), 6.5, 0.03);
}

/// Two kernels on pictures whose first class has a name that is markup, a formula, and not UTF-8.
class CvReports : public ::testing::Test {
 protected:
  static Features hostile() {
    Dataset images = coloured_pictures(6);
    for (std::size_t i = 0; i < 6; ++i) images.samples[i].target = "=<script>\xFF";
    return extract_features(images);
  }
  static CvOptions two_kernels() {
    CvOptions options{.calibrated = true};
    options.training.grid.choose("rbf,log");
    options.training.grid.given = {{Parameter::Beta, {1}}, {Parameter::Gamma, {2}}};
    return options;
  }

  Features data = hostile();
  CvResult result = cross_validate(data, two_kernels());
};

TEST_F(CvReports, JsonHasEverySampleAndTheFiguresOfTheResult) {
  const auto json = nlohmann::json::parse(report(data, result, Format::Json));
  EXPECT_EQ(json["classes"], nlohmann::json({"=<script>\\xFF", "green", "red"}));
  EXPECT_EQ(json["results"][1]["kernel"], "log");
  EXPECT_EQ(json["results"][1]["test_error"]["mean"], result.rows[1].test_error.mean);
  EXPECT_EQ(json["results"][1]["confusion"], nlohmann::json({{6, 0, 0}, {0, 6, 0}, {0, 0, 6}}));
  EXPECT_EQ(json["results"][1]["predictions"][7]["path"], "green/1");
}

TEST_F(CvReports, TheCommandHasOnlyTheBestKernelsFlagsAndIsQuotedForTheShell) {
  const auto with_best = [&](std::size_t row) {
    result.best = row;
    result.verdict = compare_rows(result, LabelledData(data, classes_task()));
    return result;
  };
  EXPECT_THAT(report(data, with_best(0), Format::Table, {"it's here"}),
              HasSubstr("svmtool train 'it'\\''s here' --features rgb --kernel rbf --gamma 2 -o"));
  EXPECT_THAT(report(data, with_best(1), Format::Table), HasSubstr(" --kernel log --beta 1 -o"));
  result.best = 0;  // No longer the row that the verdict is about.
  EXPECT_THROW(report(data, result, Format::Table), UsageError);
}

TEST_F(CvReports, ThePageShowsPicturesAndKeepsNamesAsText) {
  EXPECT_THAT(report(data, result, Format::Html),
              AllOf(HasSubstr("&lt;script&gt;\\xFF"), Not(HasSubstr("<script>\\xFF")),
                    HasSubstr("data:image/jpeg;base64,/9j/")));
}

TEST_F(CvReports, EachFigureComesWithItsNumbers) {
  std::map<std::string, std::string> files;
  for (const Output& file : figure_files(data, result)) files[file.path] = file.bytes;
  EXPECT_EQ(files.size(), 10U);
  EXPECT_THAT(files["confusion.csv"], HasSubstr("\n'=<script>\\xFF,6,0,0\n"));
  EXPECT_THAT(files["search-rgb-log.svg"], HasSubstr("Validation error % of log"));
}

TEST_F(CvReports, AFormatThatAResultLacksIsRefused) {
  EXPECT_THROW(report(data, result, Format::Svg), UsageError);
  EXPECT_THROW(report(data, Audit(), Format::Latex), UsageError);
}

TEST(PredictionWriter, GivesAnswersAbstentionsAndFailuresTheSameColumns) {
  const std::vector<std::string> classes{"cat", "dog"};
  const Answer sure{{"a.jpg"}, {1U, {-1, 1}, {0.25, 0.75}, 1.5}};
  const Answer unsure{{.path = "b.tif", .frame = 2, .region = cv::Rect(1, 2, 3, 4)}, {0U, {0, 0}, {0.5, 0.5}, 1}};
  const Answer failed{{"c\xFF"}, {.failure = Error("gone")}};

  const PredictionWriter csv(classes, {.format = Format::Csv, .top = 1, .abstention = {0.6}});
  EXPECT_EQ(csv.header() + csv.line(sure) + csv.line(unsure) + csv.line(failed),
            "path,label,confidence,novelty,reason,error,top1_label,top1_confidence\n"
            "a.jpg,dog,0.75,1.5,,,dog,0.75\n"
            "\"b.tif frame 2 3x4 at 1,2\",,0.5,1,uncertain,,cat,0.5\n"
            "c\\xFF,,,,,gone,,\n");
  const PredictionWriter json(classes, {.format = Format::Json});
  EXPECT_EQ(json.line(failed), R"({"path":"c\\xFF","path_base64":"Y/8=","error":"gone"})"
                               "\n");
  EXPECT_THAT(json.line(unsure), HasSubstr(R"("frame":2,"region":{"x":1,"y":2,"width":3,"height":4})"));
}

}  // namespace
}  // namespace svmtool::test
