#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "graph/graph.hpp"
#include "svmtool/kernel.hpp"

// A kernel is a cheap map over one costly sum, its measure, so a search computes the sums once for all parameters.
namespace svmtool {

/// The sum over features that a kernel is a function of. It is the costly part, and depends on no parameter.
enum class Measure {
  SquaredDistance,  ///< sum (x - y)^2
  Dot,              ///< sum x y
  ChiSquared,       ///< sum (x - y)^2 / (x + y)
  Intersection,     ///< sum min(x, y)
};

constexpr const ParameterInfo& info(Parameter parameter) { return kParameters[static_cast<std::size_t>(parameter)]; }

/// A value for each parameter. A kernel reads only its own.
class KernelParameters {
 public:
  double& operator[](Parameter parameter) { return values_[static_cast<std::size_t>(parameter)]; }
  double operator[](Parameter parameter) const { return values_[static_cast<std::size_t>(parameter)]; }
  bool operator==(const KernelParameters&) const = default;

 private:
  std::array<double, kParameters.size()> values_{};
};

/// The values that the search tries for one parameter.
struct Axis {
  Parameter parameter;
  double usual;  ///< The value where nothing is searched.
  std::vector<double> values;
};

/// A parameter that the user may give in the place of another, as libsvm has gamma for sigma.
struct Alias {
  Parameter given;
  Parameter meant;
  double (*convert)(double);
};

/// A family of kernels. Each is a row of `kernel_types`.
struct KernelType {
  std::string_view name;
  Measure measure;
  /// An axis for each of its parameters, for data whose `data_unit` is `unit`.
  std::vector<Axis> (*default_grid)(double unit);
  /// Turns measures into kernel values.
  void (*map)(const KernelParameters& parameters, std::span<float> values);
  /// `map` as a graph, for an exported model.
  Symbol (*map_graph)(const KernelParameters& parameters, const Symbol& measures);
  /// The derivative of `map`. It is null for the measures that need non-negative features, which no network gives.
  double (*slope)(const KernelParameters& parameters, double measure) = nullptr;
  std::optional<Alias> alias = std::nullopt;

  [[nodiscard]] std::vector<Parameter> parameters() const;
  [[nodiscard]] bool needs_non_negative() const {
    return measure == Measure::ChiSquared || measure == Measure::Intersection;
  }
};

std::span<const KernelType> kernel_types();

/// One kernel function.
struct Kernel {
  const KernelType* type = nullptr;
  KernelParameters parameters;

  void map(std::span<float> measures) const { type->map(parameters, measures); }
};

/// Every combination of the parameters of `type`, the last varying fastest, for data whose `data_unit` is `unit`.
std::vector<Kernel> candidate_kernels(const KernelGrid& grid, const KernelType& type, double unit);

/// The one kernel to use where nothing is searched: the first value given for each parameter, or its usual one.
Kernel usual_kernel(const KernelGrid& grid, const KernelType& type, double unit);

/// The part of `grid` that concerns `type`. Another kernel's parameter would be a usage error in it.
KernelGrid narrowed_grid(const KernelGrid& grid, const KernelType& type);

/// The values of C, ascending and each once.
std::vector<double> ascending_costs(const KernelGrid& grid);

/// Drops the kernels that need non-negative features, with a warning. Throws if the user chose one of them by name.
void adapt_to_negative_features(KernelGrid& grid, Observer& observer,
                                std::string_view cause = "some features are negative");

}  // namespace svmtool
