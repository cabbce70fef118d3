#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "report/cv.hpp"

// The sentences about a cross-validation, which are the same in every format.
namespace svmtool {
namespace {

/// "rbf (p = 0.41) and power (p = 0.07)"
std::string rivals_text(const CvReport& report, const Indices& rows) {
  std::string text;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto pair =
        std::ranges::find_if(report.result.verdict.comparisons, [&](const Verdict::Comparison& comparison) {
          return comparison.a == std::min(rows[i], report.result.best) &&
                 comparison.b == std::max(rows[i], report.result.best);
        });
    if (i > 0) text += i + 1 == rows.size() ? " and " : ", ";
    text += fmt::format("{} ({})", report.row_name(rows[i]), p_text(pair->p_value));
  }
  return text;
}

std::string feature_flags(const FeatureSpace& space, const std::string& set, const TuningOptions& tuning) {
  if (!space.extractor) return "";
  std::string flags = " --features " + shell_word(set);
  const DecodeOptions& decode = space.extractor->decode;
  if (space.extractor->bins != kDefaultBins) flags += fmt::format(" --bins {}", space.extractor->bins);
  const NetworkSettings* network =
      network_of(space) != nullptr && parse_feature_set(set).has_network() ? network_of(space) : nullptr;
  if (network != nullptr) {
    if (network->name != kDefaultNetwork) flags += " --network " + shell_word(network->name);
    const bool tunes = tuning_of(set) != Tuning::Never;
    if (tunes ? tuning.side.has_value() : network->side != kUsualPatches * static_cast<int>(network->shape.patch))
      flags += fmt::format(" --network-side {}", network->side);
    if (tunes && tuning.epochs) flags += fmt::format(" --epochs {}", *tuning.epochs);
    if (tunes && tuning.flips) flags += fmt::format(" --flips {}", flips_name(*tuning.flips));
    if (network->precision == Precision::Float) flags += " --precision float";
  }
  if (decode.max_side != kDefaultMaxSide) flags += fmt::format(" --max-side {}", decode.max_side);
  if (decode.max_pixels != kDefaultMaxPixels) flags += fmt::format(" --max-pixels {}", decode.max_pixels);
  if (decode.rgb_bands) flags += fmt::format(" --rgb-bands {}", fmt::join(*decode.rgb_bands, ","));
  if (decode.pages == Pages::Channels) flags += " --pages channels";
  // A range that was found, not given, is set for one kind of sample or differs between them.
  if (decode.ranges.integer && decode.ranges.integer == decode.ranges.floating) {
    flags += fmt::format(" --range={},{}", decode.ranges.integer->low, decode.ranges.integer->high);
  }
  return flags;
}

std::string training_flags(const TrainingOptions& options, const CvTrial& row) {
  const KernelType& kernel = row.kernel();
  std::string flags = fmt::format(" --kernel {}", kernel.name);
  if (options.grid.costs != KernelGrid().costs) flags += fmt::format(" -C {}", fmt::join(options.grid.costs, ","));
  const KernelGrid grid = narrowed_grid(options.grid, kernel);
  for (const auto& [parameter, values] : grid.given)
    flags += fmt::format(" --{} {}", info(parameter).name, fmt::join(values, ","));
  if (row.folds.front().search.chosen().mix && options.mixes != TrainingOptions().mixes)
    flags += fmt::format(" --mix {}", fmt::join(options.mixes, ","));
  if (options.epsilon) flags += fmt::format(" --epsilon {}", *options.epsilon);
  if (options.standardize) flags += *options.standardize ? " --standardize" : " --no-standardize";
  if (options.balanced) flags += " --class-weight balanced";
  if (options.solver == Solver::Libsvm) flags += " --solver libsvm";
  if (options.split != Split::Auto) flags += options.split == Split::Ordered ? " --split ordered" : " --split shuffled";
  if (options.seed != 0) flags += fmt::format(" --seed {}", options.seed);
  return flags;
}

std::string scaling_text(const CvReport& report) {
  if (report.result.options.training.standardize.value_or(false)) return " Columns are standardised inside each fold.";
  const std::vector<FoldResult>& folds = report.best.folds;
  const auto scaled = std::ranges::count_if(
      folds, [](const FoldResult& fold) { return fold.search.chosen().scaling != ColumnScaling::Usual; });
  if (scaled == 0) return "";
  return fmt::format(" In {} of {} folds the search chose to {}.", scaled, folds.size(),
                     report.data.space.extractor ? "weigh the bands by what they tell" : "standardise the columns");
}

std::string tuning_text(const CvReport& report) {
  std::string text;
  for (std::size_t r = 0; r < report.result.rows.size(); ++r) {
    const CvRow& row = report.result.rows[r];
    if (row.kernel != report.result.rows.front().kernel) continue;
    const std::vector<FoldResult>& folds = report.folds.rows[r].folds;
    const std::size_t tuned = std::ranges::count(folds, "tuned", &FoldResult::features);
    if (tuning_of(row.features) == Tuning::Always) text += " For tuned, the network was tuned anew in each fold.";
    if (tuning_of(row.features) != Tuning::IfItHelps) continue;
    text += tuned == 0 || tuned == folds.size()
                ? fmt::format(" In every fold, auto chose {}.", folds.front().features)
                : fmt::format(" In {} of {} folds auto chose tuned, and in the rest deep.", tuned, folds.size());
  }
  return text;
}

std::string regions_text(const CvReport& report) {
  std::map<std::string, std::set<std::string>> groups;
  for (const Sample& sample : report.data.samples) groups[sample.label()].insert(sample.group);
  std::vector<std::string> scarce;
  for (const auto& [label, own] : groups) {
    if (own.size() < report.result.options.folds) scarce.push_back(label);
  }
  if (scarce.empty()) return "Each region stays in one fold.";
  return fmt::format("Each region stays in one fold, and there are too few of {}, which distorts the error.",
                     list_some(scarce));
}

}  // namespace

std::string verdict_text(const CvReport& report) {
  const Verdict& verdict = report.result.verdict;
  const std::string best = report.row_name(report.result.best);
  const std::string error = report.task.unit.amount(report.result.rows[report.result.best].test_error.mean);
  const char* noun = report.task.unit.noun;
  if (report.result.rows.size() == 1)
    return fmt::format("Expect about {} {} from {} on new data of this kind.", error, noun, best);
  if (verdict.has_winner()) {
    return fmt::format("{} is the winner, with {} test {}: it really beats {}.", best, error, noun,
                       rivals_text(report, verdict.beaten));
  }
  if (!verdict.ahead.empty()) {
    return fmt::format(
        "The evidence conflicts: {0} has the least validation {1}, but its test {1} of {2} is really higher than "
        "that of {3}.",
        best, noun, error, rivals_text(report, verdict.ahead));
  }
  const std::vector<CvRow>& rows = report.result.rows;
  const auto shares_features = [&](std::size_t row) {
    return rows[row].features == report.result.rows[report.result.best].features;
  };
  if (rows.front().features != rows.back().features && std::ranges::all_of(verdict.level, shares_features)) {
    return fmt::format(
        "{} is the best feature set: {}, with {} test {}, really beats {}. But it is not shown to be better than "
        "{}.",
        report.result.rows[report.result.best].features, best, error, noun, rivals_text(report, verdict.beaten),
        rivals_text(report, verdict.level));
  }
  const std::string beats =
      verdict.beaten.empty() ? "" : fmt::format(" It really beats {}.", rivals_text(report, verdict.beaten));
  return fmt::format(
      "Too close to call: {0} has the least validation {1}, and {2} test {1}, but is not shown to be better than "
      "{3}.{4}",
      best, noun, error, rivals_text(report, verdict.level), beats);
}

std::string kept_together_text(const CvReport& report) {
  if (report.data.has_regions()) return regions_text(report);
  const bool is_found = report.result.options.training.split == Split::Auto;
  return "Kept together: " + grouping_text(report.folds.grouping, report.data.noun(), is_found) + '.';
}

std::string run_text(const CvReport& report) {
  const CvOptions& options = report.result.options;
  std::string text = fmt::format("{}. Nested {}-fold cross-validation", data_summary(report.data), options.folds);
  if (options.repeats > 1) text += fmt::format(", repeated {} times", options.repeats);
  if (report.folds.grouping.split == Split::Ordered) text += ", in name order";
  text += fmt::format(", seed {} (svmtool {}, data {}).", options.training.seed, release(), report.data_hash_text());
  text += scaling_text(report) + tuning_text(report);
  text += report.task.unit.explanation();
  if (options.training.balanced && report.task.strata_are_classes)
    text += " Classes are balanced: validation errors and comparisons use the mean error per class.";
  if (report.folds.sampled_search && !report.best.folds.front().tuning) {
    text += fmt::format(" Each search used a stratified subsample of {}, so validation errors run high.",
                        count_of(report.best.folds.front().search.samples, report.data.noun()));
  }
  if (report.folds.by_blocks) text += " Models were trained by blocks.";
  return text;
}

std::string train_command(const CvReport& report, std::span<const std::string> data_words) {
  std::string command = "svmtool train";
  for (const std::string& word : data_words) command += ' ' + shell_word(word);
  const TrainingOptions& options = report.result.options.training;
  command += feature_flags(report.data.space, report.result.rows[report.result.best].features, options.tuning) +
             training_flags(options, report.best);
  if (options.positive)
    command += (options.positive->starts_with('-') ? " --positive=" : " --positive ") + shell_word(*options.positive);
  if (options.miss_rate) command += fmt::format(" --miss-rate {}", *options.miss_rate);
  return command + " -o best.model";
}

}  // namespace svmtool
