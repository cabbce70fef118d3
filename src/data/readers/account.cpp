#include "data/readers/account.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/labels.hpp"
#include "data/targets.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// "1" and "1.0", or "a" and "A", are most likely one class, typed in two ways.
void warn_of_similar_classes(const NameCounts& counts, Observer& observer) {
  std::map<std::string, std::string> spellings;
  std::vector<std::string> pairs;
  for (const auto& [name, size] : counts) {
    const auto [first, is_new] = spellings.emplace(lower_case(numeric_class_name(trim(name))), name);
    if (!is_new) pairs.push_back(in_quotes(first->second) + " and " + in_quotes(name));
  }
  if (!pairs.empty()) observer.warning({list_some(pairs) + " are treated as different classes"});
}

}  // namespace

void Account::add(std::string fact) {
  if (std::ranges::count(facts_, fact) == 0) facts_.push_back(std::move(fact));
}

void Account::unite_names(std::span<Sample> samples, const ReadOptions& options) {
  if (!options.need_labels) return;
  for (const std::string& name : options.classes) names_.emplace(name, 0);
  std::vector<std::string> changes;
  const bool keeps_case = options.targets == TargetKind::Class && options.classes.empty();
  for (const auto& [from, to] : unite_spellings(samples, names_, keeps_case))
    changes.push_back(in_quotes(from) + " as " + in_quotes(to));
  if (!changes.empty())
    add("read another spelling of a class: " + list_some(changes) + " (`task` classes keeps case apart)");
}

std::vector<std::string> Account::take_facts(std::span<const Sample> samples, std::string_view noun, bool labelled) {
  const NameCounts counts = labelled ? count_names(samples) : NameCounts();
  warn_of_similar_classes(counts, observer_);
  facts_.insert(facts_.begin(), count_of(samples.size(), noun) + (labelled ? describe_targets(samples, counts) : ""));
  return std::exchange(facts_, {});
}

void Account::tell(std::span<const std::string> paths, std::span<const Sample> samples, std::string_view noun,
                   bool labelled) {
  if (labelled || !facts_.empty())
    observer_.note(list_some(paths) + ": " + join(take_facts(samples, noun, labelled), "; "));
}

}  // namespace svmtool
