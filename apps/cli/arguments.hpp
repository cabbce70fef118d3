#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace svmtool::cli {

/// A parsed command line. Values are read strictly: each getter throws a UsageError that gives the allowed values.
class Arguments {
 public:
  Arguments(const Command& command, std::map<std::string, std::string> values, std::vector<std::string> operands);

  /// Throws unless the operands and the required options are all there.
  void require_complete() const;

  /// A copy in which the flags that were not given take their values from `values`.
  [[nodiscard]] Arguments with_defaults(const std::map<std::string, std::string>& values) const;

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  [[nodiscard]] bool has(const std::string& flag) const { return values_.contains(flag); }

  [[nodiscard]] std::optional<std::string> text(const std::string& flag) const;
  /// The text, which must be one of the option's choices.
  [[nodiscard]] std::optional<std::string> choice(const std::string& flag) const;
  /// What that choice means.
  template <class T>
  [[nodiscard]] std::optional<T> choice(const std::string& flag, const Choices<T>& choices) const {
    const std::optional<std::string> word = choice(flag);
    if (!word) return std::nullopt;
    return std::ranges::find(choices, *word, &std::pair<std::string, T>::first)->second;
  }
  [[nodiscard]] std::optional<std::uint64_t> whole_number(const std::string& flag, std::uint64_t least,
                                                          std::uint64_t most) const;
  [[nodiscard]] std::optional<double> number(const std::string& flag, double least, double most) const;
  /// Empty if the option was not given.
  [[nodiscard]] std::vector<std::string> list(const std::string& flag, char separator = ',') const;
  /// The list as numbers. NaN and infinity pass, so that the caller's own range check words the error.
  [[nodiscard]] std::vector<double> numbers(const std::string& flag, char separator = ',',
                                            const std::string& allowed = "a number, or several joined by commas") const;
  /// A size such as 512M or 1.5G.
  [[nodiscard]] std::optional<std::size_t> bytes(const std::string& flag) const;

  /// Throws the UsageError "FLAG must be `allowed`, not VALUE".
  [[noreturn]] void refuse(const std::string& flag, const std::string& allowed) const;

 private:
  const Command& command_;
  std::map<std::string, std::string> values_;
  std::vector<std::string> operands_;
};

/// Throws a UsageError on an unknown option, or one without its value.
Arguments parse(const Command& command, std::vector<std::string> words);

/// Throws a UsageError if one of `flags` was given. The message is "FLAG does not apply", followed by `where`.
void refuse_flags(const Arguments& arguments, const std::vector<std::string>& flags, std::string_view where);

/// The value of an environment variable. Empty if it is not set.
std::string environment(const char* name);

}  // namespace svmtool::cli
