#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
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

struct Weighting;

struct KernelCheck {
  Definiteness definiteness;
  std::size_t samples = 0;  ///< How many rows were used.
};

/// Eigenvalues take time n^3, so a check uses a seeded sample of at most this many rows.
constexpr std::size_t kMostCheckedSamples = 1000;

struct SVMTOOL_API FixedKernelOptions {
  KernelGrid grid{};                       ///< Parameters that it leaves out get their usual values.
  std::vector<FeatureSet> feature_sets{};  ///< With none, all of the data's features are used.
  std::uint64_t seed = 0;
  double mix = kUsualMix;  ///< See `TrainingOptions`, as for the next.
  bool standardize = false;

  /// Throws a UsageError unless there is just one choice of kernel, parameters and features. Any beta above 0 will do.
  void validate() const;
};

/// One kernel, with the scale and the block weights that training on `columns` would fit. Nothing is searched or
/// trained. Its members take `rows` that are the same samples, or others with the same features.
class SVMTOOL_API FixedKernel {
 public:
  FixedKernel(const Features& columns, const FixedKernelOptions& options);

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const FeatureSpace& space() const { return space_; }
  [[nodiscard]] const std::vector<double>& block_weights() const;
  [[nodiscard]] std::size_t column_count() const { return columns_.rows(); }

  /// Judges the kernel by its matrix between every two of `rows`.
  [[nodiscard]] KernelCheck check(const Features& rows) const;

  /// The kernel between each of `rows` and each of the columns.
  [[nodiscard]] Matrix<float> matrix(const Features& rows) const;

  /// Writes that matrix, of which only a band is in memory at a time. A name that ends in .npy gets single-precision
  /// values. Any other gets the text that `svm-train -t 4` reads:
  ///
  ///     <label> 0:<row, from 1> 1:<K(x, x1)> 2:<K(x, x2)> ...
  void write(const Features& rows, const std::string& path, Observer& observer = Observer::none()) const;

  /// The memory that any of this takes, for `FeatureBudget::work`.
  [[nodiscard]] static std::size_t work_bytes(const DataSize& size);

  /// The files that `write` makes for `path`: a .npy matrix has a table of labels beside it.
  [[nodiscard]] static std::vector<std::string> file_paths(const std::string& path);

 private:
  [[nodiscard]] Vectors weighted(const Features& data, std::span<const std::size_t> rows) const;

  Kernel kernel_;
  FeatureSpace space_;
  std::shared_ptr<const Weighting> weighting_;
  Vectors columns_;  ///< Weighted.
  std::vector<std::string> classes_;
  std::uint64_t seed_;
};

/// The range of one feature that is shown, and the lattice on it.
struct MapAxis {
  static constexpr std::size_t kCells = 160;
  /// There is one more node beyond each end, so that curves can be closed out of sight.
  static constexpr std::size_t kNodes = kCells + 3;

  double low = 0;
  double high = 1;

  /// Where `node` lies: 0 is `low`, and 1 is `high`.
  static constexpr double share_at(double node) { return (node - 1) / kCells; }
  [[nodiscard]] double share_of(double value) const { return (value - low) / (high - low); }
  [[nodiscard]] double value_at(std::size_t node) const {
    return low + share_at(static_cast<double>(node)) * (high - low);
  }
};

/// One trained kernel.
struct DecisionMap {
  GridPoint chosen;
  Matrix<float> support_vectors;
  Indices mistakes;                    ///< The training points that it gets wrong.
  std::vector<Matrix<double>> scores;  ///< For each class, its decision value at (y node, x node).
};

struct DecisionMaps {
  std::vector<std::string> classes;  ///< Sorted by name.
  std::array<MapAxis, 2> axes;
  std::vector<DecisionMap> maps;  ///< One for each kernel.
};

/// More could not be told apart in a picture.
constexpr std::size_t kMostMappedClasses = 28;

/// Trains each kernel of the grid on `points`, as `train` does. Throws unless they have two features.
SVMTOOL_API DecisionMaps map_decisions(const Features& points, const TrainingOptions& options,
                                       Observer& observer = Observer::none());

}  // namespace svmtool
