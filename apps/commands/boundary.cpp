#include <fmt/format.h>
#include <strings.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/training_options.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/inspect.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"
#include "svmtool/report.hpp"
#include "svmtool/training.hpp"

namespace svmtool::cli {
namespace {

constexpr const char* kBoundaryKernels = "rbf,laplace,power,log";

Features load_points(const std::string& path, const LoadOptions& loading, Terminal& terminal) {
  const auto refusal = [&](std::string_view content) {
    return Error(fmt::format("{} {}, but a boundary is drawn for points with 2 features", printable(path), content),
                 "give a table with the columns label,x,y, or libsvm text with two indices");
  };
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw refusal("is a folder");
  Features points = load_data({path}, loading, terminal);
  if (points.vectors.cols() != 2)
    throw refusal(fmt::format("has {} feature{}", points.vectors.cols(), points.vectors.cols() == 1 ? "" : "s"));
  return points;
}

void run_boundary(const Arguments& arguments, Terminal& terminal) {
  const TrainingOptions options = read_training_options(arguments, kBoundaryKernels);
  const std::string output = arguments.text("--output").value_or("");
  if (::strcasecmp(std::filesystem::path(output).extension().c_str(), ".svg") != 0)
    arguments.refuse("--output", "a name that ends in .svg");
  LoadOptions loading = read_load_options(arguments, {output});
  check_output_path(output, {}, OutputKind::Figure);
  loading.memory = training_budget(options);
  loading.targets = TargetKind::Class;

  const Features points = load_points(arguments.operands().front(), loading, terminal);
  const DecisionMaps plane = map_decisions(points, options, terminal);
  write_file(output, report(points, plane, Format::Svg), OutputKind::Figure);
  terminal.print(fmt::format("{}\nWrote {}\n", report(points, plane, Format::Table), printable(output)));
}

}  // namespace

Command boundary_command() {
  return {.name = "boundary",
          .summary = "Draw the decision boundaries of kernels on points in the plane",
          .description =
              "Trains each kernel on the points, as train would, and draws a panel for it: the boundary solid, the "
              "margins dotted, support vectors circled and mistakes crossed.",
          .operands = {{"POINTS", "A table with a label column and two features, or such libsvm text"}},
          .groups = {{"Output", {output_option("FILE.svg", "The picture to write")}},
                     kernel_options(kBoundaryKernels),
                     without(training_options(), {"--epsilon"}),
                     without(data_options(), {"--task", "--images"})},
          .examples = {{"Four kernels, each with its best parameters", "data/toy/rings.csv -o rings.svg"},
                       {"A hard margin", "data/toy/spirals.csv --kernel power --beta 1 -C 1e6 -o spirals.svg"}},
          .run = run_boundary,
          .common = {"--output", "--kernel", "-C", "--beta", "--sigma", "--class-weight", "--label-column", "--threads",
                     "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
