#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/kernel.hpp"
#include "kernel/vector_math.hpp"  // The maps are made of its steps.
#include "svmtool/kernel.hpp"

namespace svmtool {
namespace {

/// first, first + step ... last
std::vector<double> steps(double first, double last, double step) {
  std::vector<double> values;
  for (int i = 0; first + i * step <= last; ++i) values.push_back(first + i * step);
  return values;
}

/// `unit` times 2^first, 2^(first + step) ... 2^last
std::vector<double> powers_of_two(double unit, double first, double last, double step) {
  std::vector<double> values = steps(first, last, step);
  for (double& value : values) value = unit * std::exp2(value);
  return values;
}

KernelType measure_itself(std::string_view name, Measure measure) {
  return {name, measure, [](double /*unit*/) { return std::vector<Axis>(); },
          [](const KernelParameters& /*parameters*/, std::span<float> /*values*/) {},
          [](const KernelParameters& /*parameters*/, const Symbol& measures) { return measures; }};
}

/// K(x, y) = exp(-|x - y|^2 / (2 sigma^2)). Positive definite.
KernelType rbf_kernel() {
  const auto grid = [](double unit) -> std::vector<Axis> {
    return {{Parameter::Sigma, unit, powers_of_two(unit, -2, 1.5, 0.5)}};
  };
  const auto map = [](const KernelParameters& parameters, std::span<float> values) {
    const double sigma = parameters[Parameter::Sigma];
    vector_math::decay(values, 1 / (2 * sigma * sigma));
  };
  const auto slope = [](const KernelParameters& parameters, double measure) {
    const double gamma = 0.5 / std::pow(parameters[Parameter::Sigma], 2);
    return -gamma * std::exp(-gamma * measure);
  };
  const auto graph = [](const KernelParameters& parameters, const Symbol& measures) {
    return (measures * (-0.5 / std::pow(parameters[Parameter::Sigma], 2))).apply("Exp");
  };
  const Alias alias{Parameter::Gamma, Parameter::Sigma, [](double gamma) { return std::sqrt(0.5 / gamma); }};
  return {"rbf", Measure::SquaredDistance, grid, map, graph, slope, alias};
}

/// K(x, y) = exp(-|x - y| / sigma). Positive definite.
KernelType laplace_kernel() {
  const auto grid = [](double unit) -> std::vector<Axis> {
    return {{Parameter::Sigma, unit, powers_of_two(unit, -2, 5, 1)}};
  };
  const auto map = [](const KernelParameters& parameters, std::span<float> values) {
    vector_math::sqrt(values);
    vector_math::decay(values, 1 / parameters[Parameter::Sigma]);
  };
  const auto slope = [](const KernelParameters& parameters, double measure) {
    const double reach = std::sqrt(measure) / parameters[Parameter::Sigma];
    return -std::exp(-reach) * reach / (2 * measure);
  };
  const auto graph = [](const KernelParameters& parameters, const Symbol& measures) {
    return (measures.apply("Sqrt") / -parameters[Parameter::Sigma]).apply("Exp");
  };
  return {"laplace", Measure::SquaredDistance, grid, map, graph, slope};
}

/// (|x - y| / scale)^beta, from the squared distance: for one value, in place for many, and as a graph.
double scaled_power(const KernelParameters& parameters, double measure) {
  return std::pow(std::sqrt(measure) / parameters[Parameter::Scale], parameters[Parameter::Beta]);
}

void scaled_power(const KernelParameters& parameters, std::span<float> values) {
  const double scale = parameters[Parameter::Scale];
  vector_math::affine(values, 1 / (scale * scale));
  vector_math::power(values, parameters[Parameter::Beta] / 2);
}

Symbol scaled_power(const KernelParameters& parameters, const Symbol& measures) {
  return (measures.apply("Sqrt") / parameters[Parameter::Scale]).apply("Pow", {parameters[Parameter::Beta]});
}

/// K(x, y) = -(|x - y| / scale)^beta.
/// Conditionally positive definite for 0 < beta <= 2, so the solver must keep its bias term.
KernelType power_kernel() {
  const auto grid = [](double unit) -> std::vector<Axis> {
    // beta = 2 is the linear kernel, whose Gram matrix has low rank and makes the solver crawl at large C.
    return {{Parameter::Beta, 1, steps(0.25, 1.75, 0.25)}, {Parameter::Scale, unit, {unit}}};
  };
  const auto map = [](const KernelParameters& parameters, std::span<float> values) {
    scaled_power(parameters, values);
    vector_math::affine(values, -1);
  };
  const auto slope = [](const KernelParameters& parameters, double measure) {
    return -parameters[Parameter::Beta] * scaled_power(parameters, measure) / (2 * measure);
  };
  const auto graph = [](const KernelParameters& parameters, const Symbol& measures) {
    return scaled_power(parameters, measures) * -1;
  };
  return {"power", Measure::SquaredDistance, grid, map, graph, slope};
}

/// K(x, y) = -log(1 + (|x - y| / scale)^beta).
/// Conditionally positive definite for 0 < beta <= 2, so the solver must keep its bias term.
KernelType log_kernel() {
  const auto grid = [](double unit) -> std::vector<Axis> {
    return {{Parameter::Beta, 1, steps(0.25, 2, 0.25)}, {Parameter::Scale, unit, {unit}}};
  };
  const auto map = [](const KernelParameters& parameters, std::span<float> values) {
    scaled_power(parameters, values);
    vector_math::negative_log1p(values);
  };
  const auto slope = [](const KernelParameters& parameters, double measure) {
    const double power = scaled_power(parameters, measure);
    return -parameters[Parameter::Beta] * power / (2 * measure * (1 + power));
  };
  const auto graph = [](const KernelParameters& parameters, const Symbol& measures) {
    return (scaled_power(parameters, measures) + 1).apply("Log") * -1;
  };
  return {"log", Measure::SquaredDistance, grid, map, graph, slope};
}

/// K(x, y) = x.y, which is its measure. Positive definite.
KernelType linear_kernel() {
  KernelType type = measure_itself("linear", Measure::Dot);
  type.slope = [](const KernelParameters& /*parameters*/, double /*measure*/) { return 1.0; };
  return type;
}

/// K(x, y) = (gamma x.y + coef0)^degree. Positive definite for coef0 >= 0.
KernelType poly_kernel() {
  const auto grid = [](double unit) -> std::vector<Axis> {
    const double gamma = 1 / (unit * unit);
    return {{Parameter::Gamma, gamma, powers_of_two(gamma, -3, 0, 1)},
            {Parameter::Degree, 3, {2, 3}},
            {Parameter::Coef0, 1, {1}}};
  };
  const auto map = [](const KernelParameters& parameters, std::span<float> values) {
    vector_math::affine(values, parameters[Parameter::Gamma], parameters[Parameter::Coef0]);
    vector_math::whole_power(values, static_cast<unsigned>(parameters[Parameter::Degree]));
  };
  const auto slope = [](const KernelParameters& parameters, double measure) {
    const double gamma = parameters[Parameter::Gamma];
    const double degree = parameters[Parameter::Degree];
    return degree * gamma * std::pow(gamma * measure + parameters[Parameter::Coef0], degree - 1);
  };
  const auto graph = [](const KernelParameters& parameters, const Symbol& measures) {
    return (measures * parameters[Parameter::Gamma] + parameters[Parameter::Coef0])
        .apply("Pow", {parameters[Parameter::Degree]});
  };
  return {"poly", Measure::Dot, grid, map, graph, slope};
}

/// K(x, y) = tanh(gamma x.y + coef0). In general not even conditionally positive definite: the solver then finds a
/// point that meets the optimality conditions, which need not be the only one.
KernelType sigmoid_kernel() {
  const auto grid = [](double unit) -> std::vector<Axis> {
    const double gamma = 1 / (unit * unit);
    return {{Parameter::Gamma, gamma, powers_of_two(gamma, -4, -1, 1)}, {Parameter::Coef0, 0, {-1, 0}}};
  };
  const auto map = [](const KernelParameters& parameters, std::span<float> values) {
    vector_math::affine(values, parameters[Parameter::Gamma], parameters[Parameter::Coef0]);
    vector_math::tanh(values);
  };
  const auto slope = [](const KernelParameters& parameters, double measure) {
    const double gamma = parameters[Parameter::Gamma];
    return gamma * (1 - std::pow(std::tanh(gamma * measure + parameters[Parameter::Coef0]), 2));
  };
  const auto graph = [](const KernelParameters& parameters, const Symbol& measures) {
    return (measures * parameters[Parameter::Gamma] + parameters[Parameter::Coef0]).apply("Tanh");
  };
  return {"sigmoid", Measure::Dot, grid, map, graph, slope};
}

/// K(x, y) = exp(-gamma sum (x_i - y_i)^2 / (x_i + y_i)). Positive definite on non-negative features.
KernelType chi2_kernel() {
  const auto grid = [](double unit) -> std::vector<Axis> {
    const double gamma = 1 / (unit * unit);
    return {{Parameter::Gamma, gamma, powers_of_two(gamma, -4, 2, 1)}};
  };
  const auto map = [](const KernelParameters& parameters, std::span<float> values) {
    vector_math::decay(values, parameters[Parameter::Gamma]);
  };
  const auto graph = [](const KernelParameters& parameters, const Symbol& measures) {
    return (measures * -parameters[Parameter::Gamma]).apply("Exp");
  };
  return {"chi2", Measure::ChiSquared, grid, map, graph};
}

/// K(x, y) = sum min(x_i, y_i), which is its measure. Positive definite on non-negative features.
KernelType intersection_kernel() { return measure_itself("intersection", Measure::Intersection); }

}  // namespace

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

}  // namespace svmtool
