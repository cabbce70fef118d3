#include "data/spellings.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <set>
#include <utility>
#include <variant>
#include <vector>

#include "base/tokens.hpp"
#include "data/labels.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// The folded names in which case has a meaning, as in the genotypes AA, Aa and aa, or AaBb. Typing slips give only
/// small letters, capitals, and a capital at the start of each word.
std::set<std::string> case_sensitive_names(const NameCounts& counts) {
  const auto is_rise = [](char a, char b) { return a >= 'a' && a <= 'z' && b >= 'A' && b <= 'Z'; };
  std::map<std::string, std::size_t> spellings;
  std::set<std::string> sensitive;
  for (const auto& entry : counts) {
    const std::string folded = normalised_name(entry.first, Spelling::Folded);
    if ((++spellings[folded] > 2 && folded.size() == 2) ||
        std::ranges::adjacent_find(entry.first, is_rise) != entry.first.end())
      sensitive.insert(folded);
  }
  return sensitive;
}

bool is_same_name(const std::string& name, std::size_t count, const std::string& usual, std::size_t usual_count,
                  bool is_case_sensitive) {
  const std::string composed = normalised_name(name, Spelling::Composed);
  if (composed == normalised_name(usual, Spelling::Composed)) return true;
  const std::size_t letters = character_count(as_utf8(composed));
  return !is_case_sensitive && (letters > 2 || (letters == 2 && 4 * count <= usual_count));
}

void rename_target(Target& target, const std::map<std::string, std::string>& changes) {
  const auto change = [&](std::string& name) {
    if (const auto found = changes.find(name); found != changes.end()) name = found->second;
  };
  if (auto* name = std::get_if<std::string>(&target)) change(*name);
  if (auto* set = std::get_if<std::vector<std::string>>(&target)) {
    std::ranges::for_each(*set, change);
    std::ranges::sort(*set);
    set->erase(std::unique(set->begin(), set->end()), set->end());
  }
}

}  // namespace

std::string normalised_name(std::string_view name, Spelling spelling) {
  std::string plain = spelling == Spelling::Folded ? lower_case(name) : std::string(name);
  if (std::ranges::all_of(name, [](char c) { return static_cast<unsigned char>(c) < 0x80; })) return plain;
  const int form = spelling == Spelling::Decomposed ? UTF8PROC_DECOMPOSE : UTF8PROC_COMPOSE;
  const int folding = spelling == Spelling::Folded ? UTF8PROC_CASEFOLD : 0;
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name),
                                             &bytes, static_cast<utf8proc_option_t>(form | folding));
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (size >= 0) plain.assign(reinterpret_cast<const char*>(bytes), size);
  return plain;
}

NameCounts count_names(std::span<const Sample> samples) {
  NameCounts counts;
  for (const Sample& sample : samples) {
    for (const std::string& name : names_in_target(sample.target)) ++counts[name];
  }
  return counts;
}

std::map<std::string, std::string> unite_spellings(std::span<Sample> samples, NameCounts& known, bool keeps_case) {
  std::map<std::string, std::vector<std::string>> kept;  // By their folded form.
  for (const auto& entry : known) kept[normalised_name(entry.first, Spelling::Folded)].push_back(entry.first);
  const NameCounts counts = count_names(samples);
  // Of two spellings that are equally common, the later in byte order is in small letters, or composed.
  std::vector<std::pair<std::string, std::size_t>> names(counts.rbegin(), counts.rend());
  std::ranges::stable_sort(names, std::greater<>(), [](const auto& entry) { return entry.second; });

  const std::set<std::string> sensitive = case_sensitive_names(counts);
  std::map<std::string, std::string> changes;
  for (const auto& entry : names) {
    const std::string folded = normalised_name(entry.first, Spelling::Folded);
    std::vector<std::string>& candidates = kept[folded];
    const auto usual = std::ranges::find_if(candidates, [&](const std::string& candidate) {
      return is_same_name(entry.first, entry.second, candidate, known[candidate],
                          keeps_case || sensitive.contains(folded));
    });
    if (!known.contains(entry.first) && usual != candidates.end()) {
      changes[entry.first] = *usual;
      continue;
    }
    if (!known.contains(entry.first)) candidates.push_back(entry.first);
    known[entry.first] += entry.second;
  }
  if (changes.empty()) return changes;
  for (Sample& sample : samples) rename_target(sample.target, changes);
  return changes;
}

}  // namespace svmtool
