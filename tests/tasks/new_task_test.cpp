#include <gmock/gmock.h>

#include <numbers>

#include "base/indices.hpp"
#include "cli/program.hpp"
#include "commands/commands.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/synthetic.hpp"
#include "svmtool/report.hpp"
#include "tasks/angles/task.hpp"
#include "tasks/table.hpp"

namespace svmtool::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// Points on a circle, whose targets are their directions.
Features compass(std::uint64_t seed) {
  Features data = blobs({90}, 0, seed, 2);
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    const float length = std::hypot(data.vectors(i, 0), data.vectors(i, 1));
    for (float& value : data.vectors.row(i)) value /= length;
    data.samples[i].target =
        std::fmod(std::atan2(data.vectors(i, 1), data.vectors(i, 0)) * 180.0 / std::numbers::pi + 360, 360);
  }
  return data;
}

/// Runs `command` as the program would, and returns what it prints.
std::string printed_by(const cli::Command& command, const std::vector<std::string>& words) {
  ::testing::internal::CaptureStdout();
  const int status = cli::run_alone(command, words);
  std::string text = ::testing::internal::GetCapturedStdout();
  EXPECT_EQ(status, 0) << command.name;
  return text;
}

class NewTask : public ::testing::Test {
 protected:
  void SetUp() override { task_table().push_back(&angles_task()); }  // This one line adds the task.
  void TearDown() override { task_table().pop_back(); }

  Features data = compass(1);
  TrainingOptions options{.task = "angles"};
};

TEST_F(NewTask, IsCrossValidatedAndReported) {
  options.grid.choose("log,rbf");
  const CvResult result = cross_validate(data, {options});
  EXPECT_LT(result.rows[result.best].test_error.mean, 2);
  EXPECT_GT(cross_validate(data).rows[0].test_error.mean, 10);  // A regression stumbles over the step from 359 to 0.
  EXPECT_THAT(report(data, result, Format::Table), AllOf(HasSubstr("test turn"), HasSubstr("The largest errors of")));
  EXPECT_THAT(report(data, result, Format::Html), HasSubstr("<h2>The worst samples</h2>"));
  EXPECT_THAT(report(data, result, Format::Markdown), HasSubstr("| features | kernel |"));
  EXPECT_EQ(nlohmann::json::parse(report(data, result, Format::Json))["run"]["options"]["task"], "angles");
  EXPECT_EQ(figure_files(data, result).size(), 6U);
}

TEST_F(NewTask, IsTrainedStoredAskedAndScored) {
  const TemporaryFolder folder;
  const Trained trained = train(data, options);
  EXPECT_THAT(report(data, trained), HasSubstr(" turn\n"));
  trained.model.save(folder / "m");
  const Model model = Model::load(folder / "m");
  EXPECT_EQ(nlohmann::json::parse(report(model, Format::Json))["task"], "angles");

  const Features unseen = compass(2);
  const Answer answer{unseen.samples[0], predict(model, unseen).front()};
  const auto line = nlohmann::json::parse(PredictionWriter(model, {.format = Format::Json}).line(answer));
  EXPECT_NEAR(line["value"].get<double>(), std::get<double>(unseen.samples[0].target), 2);
  PredictionPage page(model);
  page.add(answer);
  EXPECT_THAT(page.html(), HasSubstr("1 sample: 1 estimated."));

  const Evaluation scored = evaluate(model, unseen);
  EXPECT_LT(scored.error, 2);
  EXPECT_TRUE(scored.interval.value().holds(scored.error));
  for (const Format format : {Format::Table, Format::Html, Format::Latex})
    EXPECT_THAT(report(unseen, scored, format), HasSubstr("The turn is "));
  EXPECT_EQ(nlohmann::json::parse(report(unseen, scored, Format::Json))["error"], scored.error);
  const Model worse = train(data.subset(all_indices(6)), options).model;
  EXPECT_LT(evaluate_against(model, unseen, worse, unseen).comparison.value().difference, 0);
}

TEST_F(NewTask, WorksInTheCommands) {
  const TemporaryFolder folder;
  const std::string known = folder / "known.csv";
  const std::string unseen = folder / "unseen.csv";
  const std::string model = folder / "angles.model";
  const std::string page = folder / "page.html";
  save_features(data, known);
  save_features(compass(2), unseen);

  EXPECT_THAT(printed_by(cli::cv_command(), {known, "--task", "angles", "--kernel", "log"}), HasSubstr("test turn"));
  printed_by(cli::train_command(), {known, "--task", "angles", "-o", model});
  EXPECT_THAT(printed_by(cli::predict_command(), {model, unseen, "--format", "csv"}), HasSubstr("path,value,low,high"));
  const auto scored =
      nlohmann::json::parse(printed_by(cli::eval_command(), {model, unseen, "--format", "json", "--report", page}));
  EXPECT_EQ(scored["task"], "angles");
  EXPECT_LT(scored["error"].get<double>(), 2);
  EXPECT_THAT(file_bytes(page), HasSubstr("The turn is "));
}

TEST_F(NewTask, RefusesWhatItHasNoUseFor) {
  EXPECT_THAT(error_from([&] { static_cast<void>(train(data, options).model.with_threshold(1)); }),
              HasSubstr("`threshold` does not apply to a model of angles"));
  options.balanced = true;
  EXPECT_THAT(error_from([&] { train(data, options); }), HasSubstr("`class_weight` does not apply"));
}

TEST(Tasks, MustSayHowTheirHeadsAndTargetsAreRead) {
  struct Copy : Task {
    explicit Copy(const TaskTraits& traits) : Task({"copy", "a copy"}, traits) {}
    [[nodiscard]] double miss(const Outcome& /*outcome*/) const override { return 0; }
  };
  std::vector<TaskTraits> lacking(3, angles_task());
  EXPECT_NO_THROW(Copy{lacking[0]});
  lacking[0].heads.clear();
  lacking[1].read_head = nullptr;
  lacking[2].read_targets = nullptr;
  for (const TaskTraits& traits : lacking) EXPECT_THROW(Copy{traits}, std::logic_error);
}

TEST(Tasks, ChooseTheirOwnKernelsInTheLibraryToo) {
  Features data = blobs({20, 20}, 4);
  for (Sample& sample : data.samples) sample.target = std::vector{sample.label(), std::string("any")};
  EXPECT_EQ(cross_validate(data).rows.back().kernel, "rbf");
  CvOptions options;
  options.training.grid.choose("log");
  EXPECT_EQ(cross_validate(data, options).rows.size(), 1U);
}

}  // namespace

}  // namespace svmtool::test
