#include <fmt/format.h>

#include <string>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/training_options.hpp"
#include "svmtool/features.hpp"
#include "svmtool/names.hpp"
#include "svmtool/report.hpp"
#include "svmtool/training.hpp"

namespace svmtool::cli {
namespace {

constexpr const char* kDefaultKernel = "log";

int run_train(const Arguments& arguments, Terminal& terminal) {
  const TrainingOptions options = read_training_options(arguments, kDefaultKernel);
  const std::string output = *arguments.text("--output");
  LoadOptions loading = read_load_options(arguments, {output});
  loading.memory = training_budget(options);

  const Features data = load_data(arguments.operands(), loading, terminal);
  Trained trained = train(data, options, terminal);
  if (arguments.has("--self-contained")) trained.model = trained.model.self_contained(terminal);
  trained.model.save(output);
  terminal.print(fmt::format("{}\nWrote {}\n", report(data, trained), printable(output)));
  hint_at_deep(arguments, data, terminal);
  return 0;
}

}  // namespace

Command train_command() {
  return {.name = "train",
          .program = "svmtool-train",
          .summary = "Train a model, and save it as one file",
          .description =
              "Searches for the best parameters, trains on all of DATA, and saves the whole pipeline as one file that "
              "predicts without the training data. Given several kernels or feature sets, it keeps the one with the "
              "least validation error. That error is a little hopeful: svmtool cv and svmtool eval give honest ones.",
          .operands = {data_operand()},
          .groups = {{"Output",
                      {{"--output", Value::File, "MODEL", "The model file to write", {}, "-o", /*required=*/true},
                       {.flag = "--self-contained",
                        .help = "Put the network's weights inside the model, for a machine that is offline"}}},
                     feature_options(),
                     searched_network_options(),
                     kernel_options(kDefaultKernel),
                     training_options(),
                     data_options()},
          .examples = {{"The most accurate kind of model", "photos --features deep -o photos.model"},
                       {"Fixed parameters, on data in libsvm's format",
                        "data.libsvm --kernel rbf -C 1 --gamma 0.1 -o data.model"},
                       {"A large set that was extracted in shards", "shard*.features --memory 4G -o large.model"}},
          .run = run_train};
}

}  // namespace svmtool::cli
