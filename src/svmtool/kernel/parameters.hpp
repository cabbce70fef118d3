#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <string_view>

namespace svmtool {

enum class Parameter { Beta, Sigma, Scale, Gamma, Degree, Coef0 };

struct ParameterInfo {
  Parameter parameter;
  std::string_view name;     ///< As a flag, and as a JSON key.
  std::string_view meaning;  ///< For --help.
  std::string_view allowed;  ///< Completes "must be ...".
  bool (*allows)(double);
};

constexpr std::array<ParameterInfo, 6> kParameters{{
    {Parameter::Beta, "beta", "Exponent of power and log", "above 0 and at most 2",
     [](double x) { return x > 0 && x <= 2; }},
    {Parameter::Sigma, "sigma", "Width of rbf and laplace", "above 0", [](double x) { return x > 0; }},
    {Parameter::Scale, "scale", "Unit of distance of power and log; never searched (default: the median distance)",
     "above 0", [](double x) { return x > 0; }},
    {Parameter::Gamma, "gamma", "Factor of poly, sigmoid and chi2; for rbf, 1/(2 sigma^2) as in libsvm", "above 0",
     [](double x) { return x > 0; }},
    {Parameter::Degree, "degree", "Degree of poly", "a whole number from 1 to 20",
     [](double x) { return x >= 1 && x <= 20 && x == std::floor(x); }},
    {Parameter::Coef0, "coef0", "Constant term of poly and sigmoid", "a finite number",
     [](double x) { return std::isfinite(x); }},
}};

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

}  // namespace svmtool
