#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "svmtool/base/error.hpp"
#include "svmtool/base/text.hpp"

namespace svmtool::cli {

Arguments::Arguments(const Command& command, std::map<std::string, std::string> values,
                     std::vector<std::string> operands)
    : command_(command), values_(std::move(values)), operands_(std::move(operands)) {}

void Arguments::require_complete() const {
  const std::vector<Operand>& expected = command_.operands;
  if (operands_.size() < expected.size()) throw UsageError(expected[operands_.size()].name + " is missing");
  if (operands_.size() > expected.size() && !expected.back().repeats) {
    throw UsageError("unexpected argument " + in_quotes(operands_[expected.size()]));
  }
  for (const OptionGroup& group : command_.groups) {
    for (const Option& option : group.options) {
      if (!option.required || has(option.flag)) continue;
      throw UsageError(fmt::format("{} {} is missing", option.short_flag.empty() ? option.flag : option.short_flag,
                                   option.placeholder));
    }
  }
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  if (values_.at(flag).empty()) throw UsageError(flag + " was given an empty value");
  return values_.at(flag);
}

std::string Arguments::choice(const std::string& flag) const {
  for (const OptionGroup& group : command_.groups) {
    const auto option = std::ranges::find(group.options, flag, &Option::flag);
    if (option == group.options.end()) continue;
    std::string value = text(flag).value_or(option->choices.front());
    if (std::ranges::count(option->choices, value) == 0) refuse(flag, "one of " + join(option->choices, ", "));
    return value;
  }
  return {};
}

std::optional<std::uint64_t> Arguments::whole_number(const std::string& flag, std::uint64_t least,
                                                     std::uint64_t most) const {
  if (!has(flag)) return std::nullopt;
  const std::string& digits = values_.at(flag);
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (parsed.ec != std::errc() || parsed.ptr != digits.data() + digits.size() || value < least || value > most) {
    refuse(flag, most >= INT32_MAX ? fmt::format("a whole number of at least {}", least)
                                   : fmt::format("a whole number from {} to {}", least, most));
  }
  return value;
}

std::optional<double> Arguments::number(const std::string& flag, double least, double most) const {
  if (!has(flag)) return std::nullopt;
  const double value = parse_number(values_.at(flag)).value_or(NAN);
  if (!(std::isfinite(value) && value >= least && value <= most)) {
    refuse(flag, std::isinf(most) ? fmt::format("a number of at least {}", least)
                                  : fmt::format("a number from {} to {}", least, most));
  }
  return value;
}

std::vector<double> Arguments::numbers(const std::string& flag) const {
  std::vector<double> values;
  if (!has(flag)) return values;
  for (const std::string& part : split(values_.at(flag), ',')) {
    const std::optional<double> value = parse_number(trim(part));
    if (!value) refuse(flag, "a number, or several joined by commas");
    values.push_back(*value);
  }
  return values;
}

std::optional<std::size_t> Arguments::bytes(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  const std::string size = lower_case(values_.at(flag));
  const std::size_t digits = std::min(size.find_first_not_of("0123456789."), size.size());
  const std::string unit(trim(std::string_view(size).substr(digits)));
  double value = parse_number(size.substr(0, digits)).value_or(0);
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (matches && value >= 1 && value < 1e18) return static_cast<std::size_t>(value);
    value *= 1024;
  }
  refuse(flag, "a size such as 512M or 4G");
}

void Arguments::refuse(const std::string& flag, const std::string& allowed) const {
  throw UsageError(fmt::format("{} must be {}, not {}", flag, allowed, in_quotes(values_.at(flag))));
}

}  // namespace svmtool::cli
