#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "svmtool/base/observer.hpp"
#include "svmtool/kernel/kernel.hpp"

namespace svmtool {

/// The kernels to try, and the values that the user gave for their parameters. Parameters left out are searched.
struct KernelGrid {
  std::vector<const KernelType*> types{find_kernel_type("log")};
  bool all = false;  ///< The user said "all", so kernels that do not suit the data may be dropped.
  std::vector<double> costs = powers_of_two(1, -4, 10, 2);
  std::map<Parameter, std::vector<double>> given;

  /// Sets `types` from names joined by commas, or "all".
  void choose(std::string_view names);

  /// Throws a UsageError on a value that is not allowed, or that no chosen kernel has a use for.
  /// `any_beta` admits exponents above 2, for those who want to see the kernel fail.
  void validate(bool any_beta = false) const;

  /// Every combination of the parameters of `type`, the last varying fastest, for data whose `data_unit` is `unit`.
  [[nodiscard]] std::vector<Kernel> candidates(const KernelType& type, double unit) const;

  /// The one kernel to use where nothing is searched: the first value given for each parameter, or its usual one.
  [[nodiscard]] Kernel usual(const KernelType& type, double unit) const;

  /// The values of C, ascending.
  [[nodiscard]] std::vector<double> ascending_costs() const;

  /// Under "all", drops the kernels that need non-negative features, with a warning; else throws if one was chosen.
  void adapt_to_negative_features(Observer& observer);
};

}  // namespace svmtool
