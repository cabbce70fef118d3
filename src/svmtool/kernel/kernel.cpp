#include "svmtool/kernel/kernel.hpp"

#include <algorithm>
#include <cmath>

namespace svmtool {

KernelType rbf_kernel(), laplace_kernel(), power_kernel(), log_kernel(), linear_kernel(), poly_kernel(),
    sigmoid_kernel(), chi2_kernel(), intersection_kernel();

std::span<const KernelType> kernel_types() {
  static const std::array types{rbf_kernel(),  laplace_kernel(), power_kernel(), log_kernel(),         linear_kernel(),
                                poly_kernel(), sigmoid_kernel(), chi2_kernel(),  intersection_kernel()};
  return types;
}

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const KernelType& type : kernel_types()) names.emplace_back(type.name);
  return names;
}

const KernelType* find_kernel_type(std::string_view name) {
  const auto found = std::ranges::find(kernel_types(), name, &KernelType::name);
  return found == kernel_types().end() ? nullptr : &*found;
}

std::vector<Parameter> KernelType::parameters() const {
  std::vector<Parameter> parameters;
  for (const Axis& axis : default_grid(1)) parameters.push_back(axis.parameter);
  return parameters;
}

std::vector<double> steps(double first, double last, double step) {
  std::vector<double> values;
  for (int i = 0; first + i * step <= last; ++i) values.push_back(first + i * step);
  return values;
}

std::vector<double> powers_of_two(double unit, double first, double last, double step) {
  std::vector<double> values = steps(first, last, step);
  for (double& value : values) value = unit * std::exp2(value);
  return values;
}

}  // namespace svmtool
