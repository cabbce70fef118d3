#include "commands/like.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/lists.hpp"
#include "commands/data_options.hpp"
#include "svmtool/model.hpp"
#include "svmtool/names.hpp"
#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

using Settings = std::map<std::string, std::string>;

// The options that a model records, since its report does not show them otherwise. The first kind says how to read a
// sheet, and would be refused for a folder.
constexpr std::string_view kSheetOptions = "label-column group-column path-column ignore-columns keep-columns";
constexpr std::string_view kOtherOptions =
    "group-pattern independent split ignore-label blank solver good background per-class layer";

/// A value of the model's JSON report as it would be typed.
std::string typed(const nlohmann::json& value) {
  if (value.is_string()) return value;
  if (!value.is_array()) return value.is_number_float() ? fmt::to_string(value.get<double>()) : value.dump();
  std::vector<std::string> items(value.size());
  std::ranges::transform(value, items.begin(), typed);
  return join(items, ",");
}

/// Reads settings off the JSON report of a model.
class SettingsReader {
 public:
  SettingsReader(const Model& model, const Arguments& given)
      : model_(model), given_(given), info_(nlohmann::json::parse(report(model, Format::Json))) {
    take("--task", "/task");
    if (info_.at("seed") != 0) take("--seed", "/seed");
    if (info_.contains("good_only")) settings["--good-only"];
    if (!given.has("--task") || given.text("--task") == model.task().name) take_task_settings();
    if (model.space().extractor) take_features();
    if (!model.task().sees_images) take_kernel();
    take_recorded();
    std::erase_if(settings, [&](const auto& setting) { return given.has(setting.first); });
  }

  Settings settings;

 private:
  /// Sets `flag` to the value at the JSON pointer `place`, if the report has one there.
  void take(const std::string& flag, const char* place) {
    const nlohmann::json::json_pointer pointer(place);
    if (info_.contains(pointer) && !info_[pointer].is_null()) settings[flag] = typed(info_[pointer]);
  }

  [[nodiscard]] bool has_any(const std::vector<std::string>& flags) const {
    return std::ranges::any_of(flags, [&](const std::string& flag) { return given_.has(flag); });
  }

  [[nodiscard]] std::string own_features() const { return info_.value("chosen_by", model_.space().name); }
  [[nodiscard]] bool tunes() const {
    return tuning_of(given_.text("--features").value_or(own_features())) != Tuning::Never;
  }

  void take_task_settings() {
    if (info_.value("class_weight", "") == "balanced") settings["--class-weight"] = "balanced";
    if (!info_.contains("good_only")) take("--positive", "/positive");
    take("--miss-rate", "/miss_rate");
    if (info_.contains("good_only")) take("--false-alarms", "/false_alarms");
    take("--epsilon", "/epsilon");
    take("--background", "/background");
  }

  void take_features() {
    const std::string own = own_features();
    if (!info_.contains("good_only")) settings["--features"] = own;
    const bool is_same = given_.text("--features").value_or(own) == own;
    const std::vector<FeatureSet> sets =
        is_same ? std::vector{FeatureSet{own, model_.space().descriptors()}} : read_feature_sets(given_);
    const auto has = [&](const char* descriptor) {
      return std::ranges::any_of(
          sets, [&](const FeatureSet& set) { return std::ranges::count(set.descriptors, descriptor) > 0; });
    };
    take("--rgb-bands", "/rgb_bands");
    if (info_.value("pages", "") == "channels") settings["--pages"] = "channels";
    if (has("network") && info_.contains("network")) take_network(is_same && own != "auto");
    if (model_.task().sees_pixels) return;
    if (model_.space().has_own_range()) take("--range", info_["range"].is_null() ? "/float_range" : "/range");
    if (model_.task().sees_images) return;
    if (info_["bins"] != kDefaultBins && has("rgb")) take("--bins", "/bins");
    if (info_["max_side"] != kDefaultMaxSide) take("--max-side", "/max_side");
    if (given_.has("--masks")) take("--tile", "/tile");
  }

  /// A tuned network has its own input size, so --network-side carries over only to the same or to frozen features.
  void take_network(bool has_same_features) {
    const nlohmann::json& network = info_["network"];
    if (network["self_contained"]) settings["--self-contained"];
    if (network["precision"] == "float") settings["--precision"] = "float";
    if (tunes()) take("--flips", "/tuning/flips");
    if (tunes()) take("--epochs", "/options/epochs");
    if (given_.has("--network")) return;
    if (network["name"] != kDefaultNetwork) take("--network", "/network/name");
    const bool is_frozen = !info_.contains("tuning") && !tunes();
    if (!model_.task().sees_pixels && (has_same_features || is_frozen)) take("--network-side", "/network/side");
  }

  /// The parameters that a search found hold only for the same kernel on the same features.
  void take_kernel() {
    if (!has_any({"--standardize", "--no-standardize"})) {
      // Bands are standardised in any case, and the report does not tell that from the setting.
      if (info_["standardize"] && !info_.contains("bands")) settings["--standardize"];
      if (!info_["standardize"] && !model_.space().extractor) settings["--no-standardize"];
    }
    // A network's features may be negative, which these two kernels do not allow.
    const bool is_for_histograms = info_["kernel"] == "chi2" || info_["kernel"] == "intersection";
    if (is_for_histograms && std::ranges::any_of(read_feature_sets(given_), &FeatureSet::has_network)) return;
    take("--kernel", "/kernel");
    const auto differs = [&](const std::string& flag) {
      return given_.has(flag) && (!settings.contains(flag) || given_.text(flag) != settings[flag]);
    };
    const bool is_other =
        std::ranges::any_of(std::array{"--features", "--kernel", "--task", "--bins", "--tile"}, differs) ||
        has_any({"--standardize", "--no-standardize"});
    if (is_other || info_.contains("chosen_by")) return;
    for (const auto& [name, value] : info_["parameters"].items()) {
      if (name != "sigma" || !given_.has("--gamma")) settings[name == "C" ? "-C" : "--" + name] = typed(value);
    }
  }

  void take_recorded() {
    const std::string& first = given_.operands().front();
    const bool is_sheet = !std::filesystem::is_directory(first) && !first.ends_with(".features");
    std::vector<std::string> known = split(kOtherOptions, ' ');
    known.emplace_back("class-weight");
    if (is_sheet || given_.has("--masks")) std::ranges::copy(split(kSheetOptions, ' '), std::back_inserter(known));
    if (has_any({"--group-column", "--group-pattern"}))
      std::erase_if(known, [](const std::string& name) { return name.starts_with("group-"); });
    for (const std::string& name : known) take("--" + name, ("/options/" + name).c_str());
  }

  const Model& model_;
  const Arguments& given_;
  nlohmann::json info_;
};

}  // namespace

Settings options_to_record(const Arguments& arguments) {
  Settings options;
  for (const std::string& name : split(fmt::format("{} {}", kSheetOptions, kOtherOptions), ' ')) {
    if (arguments.has("--" + name)) options[name] = name == "independent" ? "" : *arguments.text("--" + name);
  }
  // The report of a model of pixels does not show the class weights.
  if (arguments.has("--masks") && arguments.has("--class-weight"))
    options["class-weight"] = *arguments.text("--class-weight");
  return options;
}

Arguments with_settings_of_model(const Arguments& given, Terminal& terminal) {
  FeatureBudget memory{memory_budget(given)};
  const Model model = Model::load(*given.text("--like"), memory);
  if (given.has("--good-only") && (!model.task().sees_images || model.task().sees_pixels))
    throw UsageError("--like names " + model.task().model_noun + ", whose settings do not apply with --good-only");
  if (!model.space().extractor && std::filesystem::is_directory(given.operands().front()))
    throw UsageError("--like names a model of a table, whose settings do not suit pictures");
  const Settings settings = SettingsReader(model, given).settings;
  std::string words;
  for (const auto& [flag, value] : settings) words += ' ' + flag + (value.empty() ? "" : ' ' + shell_word(value));
  if (!words.empty()) terminal.note(printable(fmt::format("as {}:{}", model.source(), words)));
  return given.with_defaults(settings);
}

}  // namespace svmtool::cli
