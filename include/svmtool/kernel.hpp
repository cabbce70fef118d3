#pragma once

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/error.hpp"
#include "svmtool/observer.hpp"

// A kernel says how alike two feature vectors are. docs/kernels.md has the formulas, and says why they are valid.
namespace svmtool {

enum class Parameter { Beta, Sigma, Scale, Gamma, Degree, Coef0 };

struct ParameterInfo {
  Parameter parameter;
  std::string_view name;     ///< As options and JSON spell it.
  std::string_view meaning;  ///< What the parameter does, for help texts.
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

/// A family of kernels, such as rbf.
struct KernelType;

SVMTOOL_API std::vector<std::string> kernel_names();

/// The kernel type of that `name`, or null if there is none.
SVMTOOL_API const KernelType* find_kernel_type(std::string_view name);

/// The kernels to try, and the values that the user gave for their parameters. Parameters left out are searched.
/// If nothing at all is changed, the task chooses the kernels: log, and for several labels rbf too.
struct SVMTOOL_API KernelGrid {
  std::vector<const KernelType*> types{find_kernel_type("log")};
  std::string chosen{};  ///< What `choose` was given. Under "all", kernels that do not suit the data are dropped.
  std::vector<double> costs = {1.0 / 16, 1.0 / 4, 1, 4, 16, 64, 256, 1024};
  std::map<Parameter, std::vector<double>> given;

  /// Sets `types` from names joined by commas, or "all".
  void choose(std::string_view names);

  /// Throws a UsageError on a value that is not allowed, or that no chosen kernel has a use for.
  /// `any_beta` admits exponents above 2, for those who want to see the kernel fail.
  void validate(bool any_beta = false) const;

  bool operator==(const KernelGrid&) const = default;
};

/// What the eigenvalues of a Gram matrix K say about its kernel. One matrix can refute a property, but not prove it.
struct Definiteness {
  bool positive_definite = false;                ///< c'Kc >= 0 for every c. As usual for kernels, 0 is allowed.
  bool conditionally_positive_definite = false;  ///< c'Kc >= 0 for every c that sums to 0: all that an SVM needs.
  double min_eigenvalue = 0;
  /// The least eigenvalue of PKP, where P = I - 11'/n projects onto the vectors that sum to 0. Since P1 = 0, it is 0
  /// at best.
  double min_centred_eigenvalue = 0;
  double tolerance = 0;     ///< An eigenvalue no further below 0 than this is put down to rounding.
  std::size_t samples = 0;  ///< The rows of the matrix.
};

}  // namespace svmtool
