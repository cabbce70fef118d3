#include "related/seen.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/disjoint_sets.hpp"
#include "base/hash.hpp"
#include "base/indices.hpp"
#include "image/fingerprint.hpp"
#include "related/copies.hpp"

namespace svmtool {
namespace {

/// For each sample, the hashes of its stated group and of its original's name, where it has those. They are salted with
/// the model's contents, so that two models cannot be searched for the groups that they share.
std::vector<std::vector<std::uint64_t>> group_hashes(std::span<const Sample> samples, const SeenSamples& record) {
  const std::string salt = wide_hash(bytes_of(std::span(record.content)));
  const auto hash_of = [&](std::string_view name) { return hash_bytes(Sha256().add(salt).add(name).finish()); };
  const std::vector<std::string> originals = named_originals(samples);
  std::vector<std::vector<std::uint64_t>> hashes(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    // Regions are numbered anew in each file of masks.
    if (!samples[i].group.empty() && !samples[i].point) hashes[i].push_back(hash_of(samples[i].group));
    if (!originals[i].empty()) hashes[i].push_back(hash_of(originals[i]));
  }
  return hashes;
}

/// Whether equal content shows that a sample was seen. Where rows repeat by chance, one that equals a training row may
/// well be new, so content then counts only if `samples` include the whole training table.
bool can_match_by_content(const SeenSamples& record, std::span<const Sample> samples, bool equal_are_copies) {
  if (equal_are_copies || std::ranges::adjacent_find(record.content) == record.content.end()) return true;
  std::vector<std::uint64_t> contents(samples.size());
  std::ranges::transform(samples, contents.begin(), &Sample::content);
  std::ranges::sort(contents);
  return std::ranges::includes(contents, record.content);
}

void mark_copies(const SeenSamples& record, std::span<const Sample> samples, std::vector<bool>& seen) {
  const std::size_t known = record.fingerprints.size();
  if (known == 0) return;
  std::vector<Fingerprint> prints = record.fingerprints;
  for (const Sample& sample : samples) prints.push_back(fingerprint_to_match(sample));
  const Copies copies = find_copies(prints);
  for (std::size_t i = 0; i < samples.size(); ++i) seen[i] = seen[i] || copies.families[known + i] < known;
  for (const auto& [a, b] : copies.overlaps) {
    if (a < known && b >= known) seen[b - known] = true;
  }
}

template <class T>
void sort_distinct(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

void remember_samples(std::span<const Sample> samples, const Indices& rows, const Related& related,
                      SeenSamples& record) {
  for (const std::size_t row : rows) record.content.push_back(samples[row].content);
  std::ranges::sort(record.content);
  const std::vector<std::vector<std::uint64_t>> hashes = group_hashes(samples, record);
  for (const std::size_t row : rows) {
    const Fingerprint print = fingerprint_to_match(samples[row]);
    if (print != kFeatureless && !related.uniform[row]) record.fingerprints.push_back(print);
    record.groups.insert(record.groups.end(), hashes[row].begin(), hashes[row].end());
  }
  sort_distinct(record.fingerprints);
  sort_distinct(record.groups);
}

std::vector<bool> find_seen(const SeenSamples& record, std::span<const Sample> samples, bool equal_are_copies) {
  const bool by_content = can_match_by_content(record, samples, equal_are_copies);
  const std::vector<std::vector<std::uint64_t>> hashes = group_hashes(samples, record);
  const auto is_known_group = [&](std::uint64_t hash) { return std::ranges::binary_search(record.groups, hash); };
  std::vector<bool> seen(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    seen[i] = (by_content && std::ranges::binary_search(record.content, samples[i].content)) ||
              std::ranges::any_of(hashes[i], is_known_group);
  }
  mark_copies(record, samples, seen);

  const Indices groups = first_with_key(seen.size(), [&](std::size_t i) { return std::string_view(samples[i].group); });
  for (std::size_t i = 0; i < seen.size(); ++i) seen[groups[i]] = seen[groups[i]] || seen[i];
  return select(seen, groups);
}

}  // namespace svmtool
