#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/kernel/measure.hpp"
#include "svmtool/kernel/parameters.hpp"

namespace svmtool {

/// The values that the search tries for one parameter.
struct Axis {
  Parameter parameter;
  double usual;  ///< The value where nothing is searched.
  std::vector<double> values;
};

/// first, first + step ... last
std::vector<double> steps(double first, double last, double step);

/// `unit` times 2^first, 2^(first + step) ... 2^last
std::vector<double> powers_of_two(double unit, double first, double last, double step);

/// Another tool's way to give a parameter.
struct Alias {
  Parameter given;
  Parameter meant;
  double (*convert)(double);
};

/// A family of kernels. Each has a file in kernels/, and a row in `kernel_types`.
struct KernelType {
  std::string_view name;
  Measure measure;
  /// An axis for each of its parameters, for data whose `data_unit` is `unit`.
  std::vector<Axis> (*default_grid)(double unit);
  /// Turns measures into kernel values.
  void (*map)(const KernelParameters& parameters, std::span<float> values);
  std::optional<Alias> alias = std::nullopt;

  [[nodiscard]] std::vector<Parameter> parameters() const;
  [[nodiscard]] bool needs_non_negative() const {
    return measure == Measure::ChiSquared || measure == Measure::Intersection;
  }
};

std::span<const KernelType> kernel_types();
std::vector<std::string> kernel_names();

/// Null for an unknown name.
const KernelType* find_kernel_type(std::string_view name);

/// One kernel function.
struct Kernel {
  const KernelType* type = nullptr;
  KernelParameters parameters;

  void map(std::span<float> measures) const { type->map(parameters, measures); }
};

}  // namespace svmtool
