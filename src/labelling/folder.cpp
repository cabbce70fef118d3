#include "labelling/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "base/hash.hpp"
#include "data/readers/layout.hpp"
#include "data/readers/walk.hpp"
#include "features/feature_space.hpp"
#include "features/readings.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/names.hpp"

namespace svmtool {

namespace fs = std::filesystem;

std::string LabellingOptions::sheet_path() const {
  return sheet.empty() ? (fs::path(folder) / "labels.csv").string() : sheet;
}

std::string LabellingOptions::model_path() const {
  return model.empty() ? fs::path(sheet_path()).replace_extension(".model").string() : model;
}

std::string LabellingOptions::whole_sheet_path() const {
  return fs::path(sheet_path()).replace_extension(".all.csv").string();
}

bool is_unlabelled_folder(const std::string& path, const ReadOptions& options) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return false;
  const Listing listing = walk(path, Recognition::ByContent, Observer::none());
  const Layout layout = naming_file(path, [&] { return find_layout(path, {"", listing.images}, options); });
  const ClassLevel& level = layout.levels.front();
  return !listing.images.empty() && (level.classes.empty() || (level.classes.size() == 1 &&
                                                               2 * level.tree.loose().size() > listing.images.size()));
}

std::uint64_t random_rank(std::string_view name, std::uint64_t seed) { return hash_bytes(name, seed); }

std::vector<std::string> list_image_names(const LabellingOptions& options, Observer& observer) {
  std::vector<std::string> names = walk(options.folder, Recognition::ByContent, observer).images;
  if (names.size() > kMaxLabelledImages) {
    throw Error(fmt::format("{} has more than the limit of {} pictures", printable(options.folder), kMaxLabelledImages),
                "label a part of them, and predict the rest");
  }
  std::ranges::stable_sort(names, {}, [&](const std::string& name) { return random_rank(name, options.seed); });
  return names;
}

std::vector<std::string> require_image_names(const LabellingOptions& options, Observer& observer) {
  constexpr const char* kAdvice = "give a folder of pictures; they may lie at any depth";
  std::error_code ignored;
  if (!fs::is_directory(options.folder, ignored)) {
    throw Error(
        printable(options.folder) + (fs::exists(options.folder, ignored) ? " is no folder" : ": no such folder"),
        kAdvice);
  }
  std::vector<std::string> names = list_image_names(options, observer);
  if (names.empty()) throw Error(printable(options.folder) + " has no images", kAdvice);
  return names;
}

std::string image_path(const std::string& folder, const std::string& name) { return fs::path(folder) / name; }

MeasuringPlan plan_measuring(const LabellingOptions& options, std::size_t images, Observer& observer) {
  constexpr std::size_t kMaxCacheBytes = std::size_t{1} << 30U;
  MeasuringPlan plan{options.loading};
  FeatureOptions& features = plan.loading.features;
  if (features.sets.empty()) features.sets = {parse_feature_set("auto")};
  try {
    plan.space = features.space(observer);
  } catch (const Error& error) {
    if (error.diagnosis().kind != Diagnosis::NoWeights) throw;
    throw Error(error.what(), "go on with `features` rich, which needs no download", error.diagnosis());
  }
  require_use_of_options(features, plan.space);

  // The features are held four times: as extracted, weighted and packed, and once more while new images are added.
  FeatureBudget budget = options.loading.memory;
  budget.work = [&](const DataSize& size) { return 4 * size.bytes + extraction_bytes(plan.space); };
  const DataSize size{images, plan.space.dimensions()};
  budget.require(size);
  plan.cache_bytes = std::min(kMaxCacheBytes, (budget.bytes - budget.needed(size)) / 2);
  // The fourth copy is not made during training.
  plan.training_bytes = budget.bytes - budget.needed(size) - plan.cache_bytes + size.bytes;
  return plan;
}

}  // namespace svmtool
