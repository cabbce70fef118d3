#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/model.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/resources.hpp"

// Training chooses its own parameters: it cross-validates every point of a grid, and fits the best one. The error
// that it reports made that choice, and so is a little hopeful. cross_validation.hpp gives an honest one.
//
// The samples' targets decide the task, and with it what an error is, here and in evaluation: for classes the share
// of wrong answers, for a regression the RMSE in the targets' units, and for several labels 1 - macro F1.
namespace svmtool {

enum class Solver {
  Fast,    ///< Our own solver runs the search. libsvm trains the model, unless the set is large.
  Libsvm,  ///< libsvm searches too, and trains the model whenever its matrix fits.
};

/// The usual `TrainingOptions::epsilon`.
constexpr double kUsualEpsilon = 0.05;

/// The symmetries under which an image keeps its target.
enum class Flips {
  None,
  Mirror,  ///< Left and right may be swapped.
  All,     ///< Any side may be up too, as under a microscope.
};

constexpr std::size_t kMostEpochs = 1000;

/// For the features "tuned" and "auto". Whatever is unset follows from the data: see docs/tuning.md.
struct TuningOptions {
  std::optional<std::size_t> epochs{};  ///< How often the network is shown each training image.
  std::optional<Flips> flips{};
  std::optional<int> side{};  ///< The side in pixels at which the tuned network sees an image.
  /// Whether the state is kept in $XDG_CACHE_HOME/svmtool, so that the same call goes on from where it was stopped.
  bool resumable = true;
};

struct SVMTOOL_API TrainingOptions {
  KernelGrid grid{};
  Solver solver = Solver::Fast;
  Split split = Split::Auto;
  bool balanced = false;  ///< Treat all classes as equally important, whatever their sizes.
  std::uint64_t seed = 0;
  std::size_t memory = default_memory_budget();
  /// The choices of features to compare. With none, all of the data's are used.
  std::vector<FeatureSet> feature_sets{};
  /// Where features mix the network with other descriptors: the shares of the squared distance to try for those
  /// others, which help on surfaces and do harm on objects.
  std::vector<double> mixes{kUsualMix, 0.05, 0.6};
  /// Of two classes, the one to look out for, such as the defects.
  std::optional<std::string> positive{};
  /// The share of unseen `positive` samples that may be missed. The model gets a threshold for that, chosen on
  /// out-of-fold decisions.
  std::optional<double> miss_rate{};
  /// Give each column the mean 0 and the deviation 1 on the training samples, as columns in different units need.
  /// If unset, the search chooses.
  std::optional<bool> standardize{};
  /// For a regression: a training error of up to this many standard deviations of the targets costs nothing.
  std::optional<double> epsilon{};
  /// One of `tasks`, by name. If it is empty, the samples' kind of target decides.
  std::string task{};
  TuningOptions tuning{};

  /// Throws a UsageError.
  void validate() const;
};

/// The budget `options.memory`, with the least that training needs.
SVMTOOL_API FeatureBudget training_budget(const TrainingOptions& options);

struct Trained {
  struct Summary;

  Model model;
  double validation_error = 0;
  std::shared_ptr<const Summary> summary{};  ///< What `report` works from.
};

/// Searches each feature set and kernel, and trains the one with the least validation error on all of `data`.
SVMTOOL_API Trained train(const Features& data, const TrainingOptions& options = {},
                          Observer& observer = Observer::none());

}  // namespace svmtool
