#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/training.hpp"
#include "svmtool/vectors.hpp"

// For looking at the kernels themselves: their matrices, and the boundaries that they draw in the plane.
namespace svmtool {

/// Eigenvalues take time n^3, so a check uses a seeded sample of at most this many rows.
constexpr std::size_t kMostCheckedSamples = 1000;

struct SVMTOOL_API FixedKernelOptions {
  KernelGrid grid{};                       ///< Parameters that it leaves out get their usual values.
  std::vector<FeatureSet> feature_sets{};  ///< With none, all of the data's features are used.
  std::uint64_t seed = 0;
  double mix = kUsualMix;  ///< This and `standardize` are as in `TrainingOptions`.
  bool standardize = false;

  /// Throws a UsageError unless there is just one choice of kernel, parameters and features. Any beta above 0 will do.
  void validate() const;
};

/// One kernel, with the scale and the block weights that training on `columns` would fit. Nothing is searched or
/// trained. The `rows` that its members take are the same samples, or others with the same features.
class SVMTOOL_API FixedKernel {
 public:
  FixedKernel(const Features& columns, const FixedKernelOptions& options);

  [[nodiscard]] const FeatureSpace& space() const;

  /// Checks whether the kernel is positive definite, by the eigenvalues of its matrix among `rows`.
  [[nodiscard]] Definiteness check(const Features& rows) const;

  /// The kernel between each of `rows` and each of the columns.
  [[nodiscard]] Matrix<float> matrix(const Features& rows) const;

  /// Writes `matrix(rows)`, holding only a band of it in memory at a time. A name that ends in .npy gets
  /// single-precision values. Any other gets the text that `svm-train -t 4` reads:
  ///
  ///     <label> 0:<row, from 1> 1:<K(x, x1)> 2:<K(x, x2)> ...
  void write(const Features& rows, const std::string& path, Observer& observer = Observer::none()) const;

  /// The most memory that `check` or `write` takes, for `FeatureBudget::work`.
  [[nodiscard]] static std::size_t work_bytes(const DataSize& size);

  /// The files that `write` makes for `path`: a .npy matrix has a table of labels beside it.
  [[nodiscard]] static std::vector<std::string> file_paths(const std::string& path);

  /// Defined inside the library.
  struct Contents;
  [[nodiscard]] const Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<const Contents> contents_;
};

struct DecisionPlane;

/// The decisions of some kernels all over the plane, for `report` to draw.
struct DecisionMaps {
  std::shared_ptr<const DecisionPlane> contents;
};

/// Trains each kernel of the grid on `points`, as `train` does. Throws unless they have two features.
SVMTOOL_API DecisionMaps map_decisions(const Features& points, const TrainingOptions& options,
                                       Observer& observer = Observer::none());

}  // namespace svmtool
