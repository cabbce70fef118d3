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

// A kernel says how alike two feature vectors are. Each of ours is a cheap map over one costly sum, its measure, so a
// search computes the sums once for all parameters. docs/kernels.md has the formulas, and says why they are valid.
namespace svmtool {

/// The sum over features that a kernel is a function of. It is the costly part, and depends on no parameter.
enum class Measure {
  SquaredDistance,  ///< sum (x - y)^2
  Dot,              ///< sum x y
  ChiSquared,       ///< sum (x - y)^2 / (x + y)
  Intersection,     ///< sum min(x, y)
};

enum class Parameter { Beta, Sigma, Scale, Gamma, Degree, Coef0 };

struct ParameterInfo {
  Parameter parameter;
  std::string_view name;     ///< As options and JSON spell it.
  std::string_view meaning;  ///< For people.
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

/// The values that the search tries for one parameter.
struct Axis {
  Parameter parameter;
  double usual;  ///< The value where nothing is searched.
  std::vector<double> values;
};

/// Another tool's way to give a parameter.
struct Alias {
  Parameter given;
  Parameter meant;
  double (*convert)(double);
};

/// A family of kernels. Each is a row of `kernel_types`.
struct SVMTOOL_API KernelType {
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

SVMTOOL_API std::span<const KernelType> kernel_types();
SVMTOOL_API std::vector<std::string> kernel_names();

/// Null for an unknown name.
SVMTOOL_API const KernelType* find_kernel_type(std::string_view name);

/// One kernel function.
struct Kernel {
  const KernelType* type = nullptr;
  KernelParameters parameters;

  void map(std::span<float> measures) const { type->map(parameters, measures); }
};

/// The kernels to try, and the values that the user gave for their parameters. Parameters left out are searched.
struct SVMTOOL_API KernelGrid {
  std::vector<const KernelType*> types{find_kernel_type("log")};
  bool all = false;  ///< The user said "all", so kernels that do not suit the data may be dropped.
  std::vector<double> costs = {1.0 / 16, 1.0 / 4, 1, 4, 16, 64, 256, 1024};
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

  /// The part that concerns `type`. Another kernel's parameter would be a usage error in it.
  [[nodiscard]] KernelGrid narrowed_to(const KernelType& type) const;

  /// The values of C, ascending.
  [[nodiscard]] std::vector<double> ascending_costs() const;

  /// Under "all", drops the kernels that need non-negative features, with a warning; else throws if one was chosen.
  void adapt_to_negative_features(Observer& observer, std::string_view cause = "some features are negative");
};

/// What the eigenvalues of a Gram matrix K say about its kernel. One matrix can refute a property, but not prove it.
struct Definiteness {
  bool positive_definite = false;                ///< c'Kc >= 0 for every c. As usual for kernels, 0 is allowed.
  bool conditionally_positive_definite = false;  ///< c'Kc >= 0 for every c that sums to 0: all that an SVM needs.
  double min_eigenvalue = 0;
  /// The least eigenvalue of PKP, where P = I - 11'/n projects onto the vectors that sum to 0. Since P1 = 0, it is 0
  /// at best.
  double min_centred_eigenvalue = 0;
  double tolerance = 0;  ///< An eigenvalue no further below 0 than this is put down to rounding.
};

}  // namespace svmtool
