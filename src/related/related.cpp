#include "related/related.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "base/disjoint_sets.hpp"
#include "base/indices.hpp"
#include "base/random.hpp"
#include "base/tokens.hpp"
#include "data/targets.hpp"
#include "features/feature_space.hpp"
#include "features/weighting.hpp"
#include "image/fingerprint.hpp"
#include "related/name_order.hpp"

namespace svmtool {
namespace {

/// "shot7" for shot7_jpg.rf.HASH.jpg: what comes before a file extension in the middle of the name.
std::string original_name(const std::string& path) {
  const std::string name = lower_case(std::filesystem::path(path).stem().string());
  std::size_t end = name.find(".rf.");
  for (const std::string_view extension : {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"}) {
    const std::size_t at = name.find(extension);
    if (at != std::string::npos && name.find_first_of("_-.", at + 1) == at + extension.size()) end = std::min(end, at);
  }
  return end == std::string::npos ? "" : name.substr(0, end);
}

/// Joins each sample with the first of its family. Returns how many samples are not alone in theirs.
std::size_t join_families(const Indices& families, DisjointSets& units) {
  Indices sizes(families.size());
  for (std::size_t i = 0; i < families.size(); ++i) {
    units.join(i, families[i]);
    ++sizes[families[i]];
  }
  return families.size() - std::ranges::count(sizes, 1);
}

Copies copies_among(std::span<const Sample> samples, const Indices& same_content) {
  std::vector<Fingerprint> prints(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (same_content[i] == i) prints[i] = fingerprint_to_match(samples[i]);
  }
  Copies copies = find_copies(prints);
  copies.families = select(copies.families, same_content);
  return copies;
}

/// For each sample, whether its family is one scene under a fixed camera, rather than a set of copies. Copies would
/// share one target, and would not fill a class, since a class that is worth learning has many originals.
std::vector<bool> find_uniform(std::span<const Sample> samples, const Indices& families, const Indices& same_content) {
  constexpr std::size_t kMinScene = 5;
  constexpr std::size_t kLargeFamily = 10;
  constexpr std::size_t kMinOriginals = 4;
  std::map<std::size_t, Indices> members;
  std::map<std::string_view, std::size_t> class_sizes;
  for (const std::size_t i : first_of_each(same_content)) {
    members[families[i]].push_back(i);
    ++class_sizes[samples[i].label()];
  }
  std::vector<bool> is_scene(samples.size());
  for (const auto& [first, family] : members) {
    if (family.size() < kMinScene) continue;
    std::map<Target, Indices> by_target;
    for (const std::size_t i : family) by_target[samples[i].target].push_back(i);
    const Indices& most =
        std::ranges::max_element(by_target, {}, [](const auto& entry) { return entry.second.size(); })->second;
    const std::string& label = samples[most.front()].label();
    const bool has_other_targets = family.size() - most.size() > 1;
    const bool fills_class =
        most.size() + 1 >= class_sizes[label] ||
        (!label.empty() && most.size() >= kLargeFamily && kMinOriginals * most.size() > class_sizes[label]);
    is_scene[first] =
        has_other_targets || fills_class || (family.size() >= kLargeFamily && members.size() < kMinOriginals);
  }
  std::vector<bool> uniform = select(is_scene, families);
  // If most images are of such scenes, the others are too, and differ from them by a larger change.
  if (2 * std::ranges::count(uniform, true) > std::ssize(uniform)) uniform.assign(uniform.size(), true);
  return uniform;
}

/// Whether under a quarter of the samples repeat another.
bool repeats_are_few(const Indices& same_content) {
  return 4 * first_of_each(same_content).size() > 3 * same_content.size();
}

Related relate(std::span<const Sample> samples, const VectorSource& vectors, bool equal_are_copies, Split split) {
  const std::size_t count = samples.size();
  const Indices same_content = first_with_key(count, [&](std::size_t i) { return samples[i].content; });
  Related related{.copies = copies_among(samples, same_content)};
  related.uniform = find_uniform(samples, related.copies.families, same_content);
  std::erase_if(related.copies.overlaps, [&](const auto& pair) { return related.uniform[pair.first]; });
  Indices copies = related.copies.families;
  for (std::size_t i = 0; i < count; ++i) {
    if (related.uniform[i]) copies[i] = same_content[i];
  }

  DisjointSets units(count);
  Grouping& summary = related.summary;
  summary.uniform = std::ranges::count(related.uniform, true);
  summary.stated =
      join_families(first_with_key(count, [&](std::size_t i) { return std::string_view(samples[i].group); }), units);
  if (equal_are_copies || repeats_are_few(same_content)) summary.copies = join_families(copies, units);
  const std::vector<std::string> originals = named_originals(samples);
  summary.named = join_families(first_with_key(count, [&](std::size_t i) { return originals[i]; }), units);

  summary.split = split == Split::Ordered ? Split::Ordered : Split::Shuffled;
  if (split == Split::Auto && vectors.count > 0) {
    const NameOrder order = examine_name_order(samples, units.roots(), vectors);
    summary.named += join_families(order.stems, units);
    summary.in_runs = join_families(order.runs, units);
    if (order.neighbours_are_alike) summary.split = Split::Ordered;
  }
  related.units = units.roots();
  summary.groups = first_of_each(related.units).size();
  return related;
}

}  // namespace

Related find_related(const Features& data, Split split) {
  constexpr std::size_t kFitted = 1000;
  // The tiles of a scene are related by their regions, and a table without paths may be sorted by any column.
  const auto has_path = [](const Sample& sample) { return !sample.path.empty(); };
  if (split != Split::Auto || data.has_regions() || std::ranges::none_of(data.samples, has_path))
    return relate(data.samples, {}, equal_rows_are_copies(data), split);
  const Subspace all = whole_space(data.space);
  const Weighting weighting =
      fit_weighting(data.vectors, Random(0).sample(all_indices(data.samples.size()), kFitted), all);
  const auto weighted = [&](std::span<const std::size_t> rows) { return weighting.apply(data.vectors, rows, all); };
  return relate(data.samples, {data.samples.size(), weighted}, equal_rows_are_copies(data), split);
}

Related find_related(std::span<const Sample> images, const VectorSource& vectors) {
  return relate(images, vectors, /*equal_are_copies=*/true, Split::Auto);
}

bool equal_rows_are_copies(const Features& data) {
  const VectorsView vectors = data.vectors;
  if (data.space.extractor || vectors.is_sparse()) return true;
  const std::size_t plenty = 10 * vectors.rows;
  std::size_t possible = 1;
  for (std::size_t j = 0; j < vectors.cols && possible < plenty; ++j) {
    std::unordered_set<float> values;
    for (std::size_t i = 0; i < vectors.rows; ++i) values.insert(vectors.row(i)[j]);
    possible *= values.size();
  }
  return possible >= plenty;
}

Fingerprint fingerprint_to_match(const Sample& sample) {
  return sample.independent ? kFeatureless : sample.fingerprint.value_or(kFeatureless);
}

std::vector<std::string> named_originals(std::span<const Sample> samples) {
  constexpr std::size_t kMaxCopies = 100;  // More than this had a common name, such as image.jpg, by chance.
  std::vector<std::string> originals(samples.size());
  std::unordered_map<std::string, std::size_t> counts;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::string name = samples[i].point || samples[i].independent ? "" : original_name(samples[i].path);
    // The originals of different classes are often numbered alike.
    if (!name.empty()) ++counts[originals[i] = name + '\0' + target_text(samples[i].target)];
  }
  for (std::string& original : originals) {
    if (counts[original] > kMaxCopies) original.clear();
  }
  return originals;
}

Indices first_of_each(std::span<const std::size_t> units) {
  std::unordered_set<std::size_t> seen;
  Indices firsts;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (seen.insert(units[i]).second) firsts.push_back(i);
  }
  return firsts;
}

}  // namespace svmtool
