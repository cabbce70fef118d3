#include "cli/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "cli/lists.hpp"

namespace svmtool::cli {
namespace {

/// The settings that the library's messages may name in backticks.
constexpr std::string_view kSettings =
    "background beta bins blank C class_weight coef0 curve degree encoding epochs epsilon every false_alarms features "
    "flips folds force gamma good good_only group_column group_pattern ignore_columns ignore_label images independent "
    "keep_columns kernel label_column labels_file layer maps masks max_novelty max_pixels max_side min_confidence "
    "miss_rate mix network network_side pages part path_column per_class positive precision range repeats rgb_bands "
    "scale shard sheet sigma split standardize stride task threshold tile worksheet";

std::string flag_of(std::string setting) {
  if (setting == "C") return "-C";
  if (setting == "labels_file") return "--labels";
  std::ranges::replace(setting, '_', '-');
  return "--" + setting;
}

std::string what_to_type(const Diagnosis& diagnosis) {
  const std::string& value = diagnosis.value;
  switch (diagnosis.kind) {
    case Diagnosis::OverBudget:
      return fmt::format("pass --memory {} or more, or use fewer samples or features", value);
    case Diagnosis::TooManyPixels:
      return "raise --max-pixels";
    case Diagnosis::UnreadableImages:
      return "leave out --strict";
    case Diagnosis::NoLabels:
      return "add --labels FILE, with a label on each line";
    case Diagnosis::NotImages:
      return "leave out --features, --bins, --max-side and --range";
    case Diagnosis::OtherSettings:
      return fmt::format("extract them again with {} {}", flag_of(diagnosis.setting), value);
    case Diagnosis::UnsharedRange:
      return "give every shard the same --range LO,HI, such as --range 0,4095 for 12-bit data";
    case Diagnosis::MissingRange:
      return "train with --range to set their scale";
    case Diagnosis::MixedShards:
      return "give the shards of one run of extract --shard K/N, all with the same N";
    case Diagnosis::MissingShard:
      return fmt::format("make it with svmtool extract --shard {}, and give all {} files together", value,
                         split(value, '/').back());
    case Diagnosis::NoWeights:
      return fmt::format(
          "run svmtool fetch {} where there is a connection, and pass a copy of its folder as --network\nmodels "
          "trained with --self-contained, or with --features rich, need no download",
          value);
    case Diagnosis::OtherWeights:
      return "pass --network with the folder of the right weights";
    case Diagnosis::BlankImages:
      return "try --features rich";
    case Diagnosis::TooManyFolds:
      return "use --folds " + value;
    case Diagnosis::UnusedParameter:
      return "use --kernel with one of: " + value;
    case Diagnosis::NothingSearched:
      return "run the command once for each, or let svmtool cv compare them";
    case Diagnosis::GridEdge:
      return fmt::format("give {} a wider list", flag_of(diagnosis.setting));
    case Diagnosis::SomeSeen:
      return "without --include-seen they are left out";
    case Diagnosis::AllSeen:
      return "use svmtool cv. If these are new shots that only look or are named alike, pass --independent; if their "
             "groups only share names with the training ones, --group-column none. --include-seen scores one model on "
             "all, and flatters it";
    case Diagnosis::NotExportable:
    case Diagnosis::WrongEncoding:
    case Diagnosis::SkippedImage:
    case Diagnosis::NotConverged:
    case Diagnosis::NoData:
    case Diagnosis::Other:
      break;
  }
  return "";
}

}  // namespace

std::string with_flags(std::string message) {
  if (message.find('`') == std::string::npos) return message;
  for (const std::string& setting : split(kSettings, ' ')) {
    const std::string name = fmt::format("`{}`", setting);
    for (std::size_t at = message.find(name); at != std::string::npos; at = message.find(name, at)) {
      message.replace(at, name.size(), flag_of(setting));
    }
  }
  return message;
}

std::string advice_for(const Error& error) {
  const std::string ours = what_to_type(error.diagnosis());
  return with_flags(error.advice()) + (ours.empty() || error.advice().empty() ? "" : ", or ") + ours;
}

Error in_one_line(const Error& failure) {
  const bool advised = failure.advice().empty() && !advice_for(failure).empty();
  return Error(with_flags(failure.what()) + (advised ? "; " + advice_for(failure) : ""));
}

std::string worded(const Warning& warning) {
  const std::string advice = what_to_type(warning.diagnosis);
  return with_flags(warning.message) + (advice.empty() ? "" : "; " + advice);
}

}  // namespace svmtool::cli
