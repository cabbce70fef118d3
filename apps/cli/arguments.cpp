#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "cli/lists.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool::cli {
namespace {

/// The decimal number that is the whole of `text`.
std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string without_spaces(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

}  // namespace

Arguments::Arguments(const Command& command, std::map<std::string, std::string> values,
                     std::vector<std::string> operands)
    : command_(command), values_(std::move(values)), operands_(std::move(operands)) {}

void Arguments::require_complete() const {
  const std::vector<Operand>& expected = command_.operands;
  if (operands_.size() < expected.size() && !expected[operands_.size()].optional)
    throw UsageError(expected[operands_.size()].name + " is missing");
  if (operands_.size() > expected.size() && !expected.back().repeats)
    throw UsageError("unexpected argument " + in_quotes(operands_[expected.size()]));
  for (const Option& option : options_in(command_.groups)) {
    if (option.required && !has(option.flag)) throw UsageError(option.usage() + " is missing");
  }
}

Arguments Arguments::with_defaults(const std::map<std::string, std::string>& values) const {
  Arguments joined = *this;
  joined.values_.insert(values.begin(), values.end());
  return joined;
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  if (values_.at(flag).empty()) throw UsageError(flag + " was given an empty value");
  return values_.at(flag);
}

std::optional<std::string> Arguments::choice(const std::string& flag) const {
  std::optional<std::string> word = text(flag);
  if (!word) return std::nullopt;
  for (const Option& option : options_in(command_.groups)) {
    if (option.flag == flag && std::ranges::count(option.choices, *word) == 0)
      refuse(flag, "one of " + join(option.choices, ", "));
  }
  return word;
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
  const double value = to_number(values_.at(flag)).value_or(NAN);
  if (!(std::isfinite(value) && value >= least && value <= most)) {
    refuse(flag, std::isinf(most) ? fmt::format("a number of at least {}", least)
                                  : fmt::format("a number from {} to {}", least, most));
  }
  return value;
}

std::vector<std::string> Arguments::list(const std::string& flag, char separator) const {
  std::vector<std::string> items = has(flag) ? split(*text(flag), separator) : std::vector<std::string>();
  std::ranges::transform(items, items.begin(), without_spaces);
  return items;
}

std::vector<double> Arguments::numbers(const std::string& flag, char separator, const std::string& allowed) const {
  std::vector<double> values;
  for (const std::string& item : list(flag, separator)) {
    const std::optional<double> value = to_number(item);
    if (!value) refuse(flag, allowed);
    values.push_back(*value);
  }
  return values;
}

std::optional<std::size_t> Arguments::bytes(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  std::string size = values_.at(flag);
  std::ranges::transform(size, size.begin(), [](unsigned char c) { return std::tolower(c); });
  const std::size_t digits = std::min(size.find_first_not_of("0123456789."), size.size());
  const std::string unit = without_spaces(size.substr(digits));
  double value = to_number(size.substr(0, digits)).value_or(0);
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

void refuse_flags(const Arguments& arguments, const std::vector<std::string>& flags, std::string_view where) {
  for (const std::string& flag : flags) {
    if (arguments.has(flag)) throw UsageError(fmt::format("{} does not apply {}", flag, where));
  }
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace svmtool::cli
