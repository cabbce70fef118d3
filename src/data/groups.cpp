#include "data/groups.hpp"

#include <fmt/format.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <new>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

std::string pcre_message(int code) {
  std::array<char, 256> text{};
  pcre2_get_error_message(code, reinterpret_cast<PCRE2_UCHAR*>(text.data()), text.size());
  return text.data();
}

/// The regular expression of `group_pattern`. PCRE2 bounds the work of a search, where std::regex overflows the stack.
class GroupPattern {
 public:
  explicit GroupPattern(const std::string& text) {
    constexpr unsigned kMaxSteps = 1'000'000;
    constexpr unsigned kMaxKibibytes = 16'384;
    int fault = 0;
    PCRE2_SIZE place = 0;
    code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.c_str()), text.size(),
                              PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF, &fault, &place, nullptr));
    if (!code_) {
      throw UsageError(fmt::format("`group_pattern` {} is no regular expression: {}, at offset {}", in_quotes(text),
                                   pcre_message(fault), place));
    }
    match_.reset(pcre2_match_data_create_from_pattern(code_.get(), nullptr));
    if (!match_ || !limits_) throw std::bad_alloc();
    pcre2_set_match_limit(limits_.get(), kMaxSteps);
    pcre2_set_heap_limit(limits_.get(), kMaxKibibytes);
  }

  /// The first capture that took part in the match, or else the whole match. Nothing if `name` does not match.
  std::optional<std::string> find(const std::string& name) {
    const int count = pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(name.data()), name.size(), 0, 0,
                                  match_.get(), limits_.get());
    if (count == PCRE2_ERROR_NOMATCH) return std::nullopt;
    if (count < 0) {
      throw UsageError(
          fmt::format("`group_pattern` cannot be matched with {}: {}", in_quotes(name), pcre_message(count)),
          "simplify it, and avoid a repetition inside another, as in (a+)+");
    }
    // Each capture has a start and an end, and those of the whole match come first.
    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(match_.get());
    std::size_t capture = count > 1 ? 1 : 0;
    while (bounds[2 * capture] == PCRE2_UNSET) ++capture;
    return name.substr(bounds[2 * capture], bounds[2 * capture + 1] - bounds[2 * capture]);
  }

 private:
  template <class T>
  using Owned = std::unique_ptr<T, void (*)(T*)>;

  Owned<pcre2_code> code_{nullptr, pcre2_code_free};
  Owned<pcre2_match_data> match_{nullptr, pcre2_match_data_free};
  Owned<pcre2_match_context> limits_{pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

/// A name that does not match is an error: it may be the original of copies that do, and would then be tested on them.
void group_by_names(std::span<Sample> samples, const std::string& text, Account& account) {
  GroupPattern pattern(text);
  std::set<std::string> groups;
  std::set<std::string> unmatched;
  for (Sample& sample : samples) {
    throw_if_cancelled(account.observer());
    if (sample.path.empty())
      throw UsageError("`group_pattern` reads the names of files, and these data have none", "use `group_column`");
    const std::string name = std::filesystem::path(sample.path).filename();
    const std::optional<std::string> group = pattern.find(name);
    if (!group) {
      unmatched.insert(name);
    } else if (!group->empty()) {
      sample.group = *groups.insert(*group).first;
    }
  }
  if (!unmatched.empty()) {
    throw Error(fmt::format("`group_pattern` does not match {}: {}", count_of(unmatched.size(), "file name"),
                            list_some(std::vector(unmatched.begin(), unmatched.end()))),
                groups.empty() ? "it is a regular expression for a file's name, without its folders"
                               : "widen it, or end it with |$ if those files belong to no group");
  }
  if (groups.empty()) throw Error("`group_pattern` finds only empty text in the names of the files");
  account.add(
      fmt::format("{} by `group_pattern`, such as {}", count_of(groups.size(), "group"), in_quotes(*groups.begin())));
}

bool is_each_class_one_group(std::span<const Sample> samples) {
  std::unordered_map<std::string_view, std::string_view> group_of;
  const auto agrees = [&](const Sample& sample) {
    return !sample.label().empty() && !sample.group.empty() &&
           group_of.emplace(sample.label(), sample.group).first->second == sample.group;
  };
  return std::ranges::all_of(samples, agrees) && group_of.size() < samples.size();
}

}  // namespace

void mark_independent(std::span<Sample> samples, const ReadOptions& options) {
  for (Sample& sample : samples) sample.independent = sample.independent || options.independent;
}

void settle_groups(std::span<Sample> samples, const ReadOptions& options, bool for_model, Account& account) {
  if (samples.empty()) return;
  mark_independent(samples, options);
  if (!options.group_pattern.empty()) {
    if (!options.group_column.empty()) throw UsageError("give `group_pattern` or `group_column`, and not both");
    return group_by_names(samples, options.group_pattern, account);
  }
  if (account.inferred_group_column.empty() || for_model) return;
  if (std::ranges::count(samples, samples[0].group, &Sample::group) == std::ssize(samples)) {
    for (Sample& sample : samples) sample.group.clear();
    account.add("all are of one group, so folds divide it");
  } else if (options.need_labels && is_each_class_one_group(samples)) {
    throw Error(fmt::format("each class has a single value of {}, so no fold can test it on another",
                            in_quotes(account.inferred_group_column)),
                "add samples with other values, or say `group_column` none if the error need not hold for those");
  }
}

}  // namespace svmtool
