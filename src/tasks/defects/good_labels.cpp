#include "tasks/defects/good_labels.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "data/readers/naming.hpp"
#include "platform/files.hpp"

namespace svmtool {
namespace {

using FolderMembers = std::map<std::filesystem::path, Indices>;

/// The samples in each folder, at any depth of it.
FolderMembers members_of_folders(std::span<const Sample> samples) {
  FolderMembers folders;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    std::filesystem::path folder;
    for (const std::filesystem::path& name : std::filesystem::path(samples[i].label()))
      folders[folder /= name].push_back(i);
  }
  return folders;
}

std::string folders_beside(const FolderMembers& folders, const std::filesystem::path& one) {
  std::vector<std::string> names;
  for (const auto& entry : folders) {
    if (entry.first.parent_path() == one.parent_path()) names.push_back(entry.first);
  }
  return list_some(names);
}

/// Mann and Whitney's test of whether `members` rank above or below the other samples. Its limit rises with the number
/// of `tests`, and in a large set the difference must also be large enough to matter.
bool ranks_apart(const std::vector<double>& ranks, const Indices& members, std::size_t tests) {
  constexpr double kMinAurocGap = 0.15;
  const auto all = static_cast<double>(ranks.size());
  const auto own = static_cast<double>(members.size());
  const std::vector<double> own_ranks = select(ranks, members);
  const double gap = std::abs(std::accumulate(own_ranks.begin(), own_ranks.end(), 0.0) / own - (all - 1) / 2);
  const double deviation = std::sqrt((all - own) * (all + 1) / (12 * own));
  return gap > kMinAurocGap * (all - own) &&
         gap > deviation * std::sqrt(2 * std::log(100 * static_cast<double>(tests)));
}

/// The median of `values` without those at the ascending positions `left_out`.
double median_without(std::span<const double> values, const Indices& left_out) {
  Indices others;
  std::ranges::set_difference(all_indices(values.size()), left_out, std::back_inserter(others));
  return median(select(values, others));
}

/// The rank of each value, from 0. Equal values share the mean of their ranks.
std::vector<double> ranks_of(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (end - sorted.begin()) - 1) / 2);
  }
  return ranks;
}

}  // namespace

void keep_good(Dataset& images, std::span<const std::string> patterns, Observer& observer) {
  const FolderMembers folders = members_of_folders(images.samples);
  std::vector<bool> is_good(images.samples.size(), std::ranges::count(patterns, "*") > 0);
  for (const std::string& pattern : patterns) {
    const auto matches = [&](const std::filesystem::path& name) {
      return name == pattern || matches_wildcards(name, pattern);
    };
    bool is_found = pattern == "*";
    for (const auto& [folder, members] : folders) {
      if (!matches(folder) && !matches(folder.filename())) continue;
      is_found = true;
      for (const std::size_t i : members) is_good[i] = true;
    }
    if (is_found) continue;
    throw Error("no sub-folder or label of the pictures is called " + in_quotes(pattern),
                folders.empty() ? "leave out `good`, or name the column of labels with `label_column`"
                                : "give `good` some of: " + folders_beside(folders, folders.begin()->first));
  }
  Indices kept = all_indices(is_good.size());
  const std::size_t others = std::erase_if(kept, [&](std::size_t i) { return !is_good[i]; });
  if (others > 0) observer.note(fmt::format("left out {} that `good` does not name", count_of(others, "picture")));
  images.samples = select(images.samples, kept);
}

void require_no_good_beside_others(std::span<const Sample> samples) {
  const FolderMembers folders = members_of_folders(samples);
  for (const auto& entry : folders) {
    const std::filesystem::path& good = entry.first;
    if (!suggests_good(good.filename().string())) continue;
    const auto is_beside = [&](const auto& other) {
      return other.first != good && other.first.parent_path() == good.parent_path();
    };
    if (std::ranges::none_of(folders, is_beside)) continue;
    throw Error(
        fmt::format("there are the classes {}, and all would be learned as good", folders_beside(folders, good)),
        "name the good ones with `good`, such as " + in_quotes(good.string()));
  }
}

std::set<std::string> names_of_good(std::span<const Sample> samples) {
  constexpr std::size_t kMaxNames = 100;
  std::set<std::string> names;
  std::optional<std::filesystem::path> common;
  for (const Sample& sample : samples) {
    if (names.size() < kMaxNames)
      names.insert({as_utf8(sample.label()), as_utf8(std::filesystem::path(sample.label()).filename().string())});
    std::error_code ignored;
    const auto folder = std::filesystem::absolute(sample.path, ignored).lexically_normal().parent_path();
    std::filesystem::path shared = common.value_or(folder);
    while (std::mismatch(shared.begin(), shared.end(), folder.begin(), folder.end()).first != shared.end() &&
           shared.has_relative_path())
      shared = shared.parent_path();
    common = sample.pixels ? std::filesystem::path() : shared;
  }
  if (common) names.insert(as_utf8(common->filename().string()));
  names.erase("");
  return names;
}

Indices outermost_folders(std::span<const Sample> samples) {
  Indices firsts(samples.size(), samples.size());
  // A folder comes before those inside it.
  for (const auto& [folder, members] : members_of_folders(samples)) {
    if (members.size() == samples.size() || firsts[members.front()] < samples.size()) continue;
    for (const std::size_t i : members) firsts[i] = members.front();
  }
  const std::size_t loose = std::ranges::find(firsts, samples.size()) - firsts.begin();
  std::ranges::replace(firsts, samples.size(), loose);
  return firsts;
}

void require_alike_folders(std::span<const Sample> samples, std::span<const double> distances,
                           std::span<const double> distances_abroad) {
  const FolderMembers folders = members_of_folders(samples);
  const std::vector<double> ranks = ranks_of(distances);
  const double usual = median({distances.begin(), distances.end()});
  for (const auto& [folder, members] : folders) {
    if (members.size() == samples.size()) continue;
    // Defects that all differ lie far from everything. Those that repeat cover each other, until their folder is gone.
    const std::vector<double> far =
        select(2 * members.size() <= samples.size() ? distances_abroad : distances, members);
    const double own = members.size() < 3 ? std::ranges::max(far) : median(far);
    const double others = 4 * members.size() < samples.size() ? usual : median_without(distances, members);
    // A smaller memory alone raises the distances, so the limit grows with the share that is taken out of it.
    const double limit = 1.4 + (2 * members.size() <= samples.size() ? share(members.size(), samples.size()) / 2 : 0);
    if (own <= limit * others && !ranks_apart(ranks, members, folders.size())) continue;
    throw Error(
        fmt::format("the pictures of {} are unlike the others, and all would be learned as good",
                    in_quotes(folder.string())),
        fmt::format("give `good` those of {} that hold good parts, or '*' if all do", folders_beside(folders, folder)));
  }
}

}  // namespace svmtool
