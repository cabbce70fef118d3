#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "data/labels.hpp"
#include "features/conform.hpp"
#include "features/feature_file.hpp"
#include "features/rows.hpp"
#include "image/intensity.hpp"
#include "io/input_file.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/names.hpp"
#include "svmtool/resources.hpp"

namespace svmtool {
namespace {

struct Part {
  std::string path;
  Features data;
};

void require_match(const Part& part, const Part& first, const ExtractorSettings& settings) {
  const std::string advice = fmt::format("every file must be extracted like {}", printable(first.path));
  const FeatureSpace& a = part.data.space;
  const FeatureSpace& b = first.data.space;
  if (a.descriptors() != b.descriptors()) {
    throw Error(fmt::format("it holds the features {}, not {}", printable(a.name), printable(b.name)), advice);
  }
  if (a.extractor && b.extractor) require_same_settings(a, settings);
  if (a.blocks != b.blocks || a.columns != b.columns || a.first_index != b.first_index) {
    throw Error("its columns differ from the other files'", advice);
  }
  const Shard mine = part.data.shard.value_or(Shard{.count = 0});
  const Shard theirs = first.data.shard.value_or(Shard{.count = 0});
  if (mine.count != theirs.count) {
    throw Error(fmt::format("it is not a shard of the same division as {}", printable(first.path)), "",
                {Diagnosis::MixedShards});
  }
  if (mine.listing != theirs.listing) {
    throw Error(fmt::format("this shard was cut from another list of images than {}", printable(first.path)),
                "the data changed between the runs: extract every shard again");
  }
}

void require_no_repeats(const std::vector<Part>& parts) {
  std::map<std::uint64_t, const Part*> seen;
  for (const Part& part : parts) {
    const std::optional<Shard>& shard = part.data.shard;
    const auto [earlier, is_new] = seen.emplace(shard ? shard->index : data_hash(part.data), &part);
    if (is_new) continue;
    const std::string what = shard ? fmt::format("shard {}/{}", shard->index, shard->count) : "the same data";
    throw Error(
        fmt::format("{} is given twice: as {} and as {}", what, printable(earlier->second->path), printable(part.path)),
        "give each file once");
  }
}

/// `parts` are shards in order, none of them twice.
void require_all_shards(const std::vector<Part>& parts) {
  const std::size_t count = parts.front().data.shard->count;
  if (parts.size() == count) return;
  std::size_t gap = 0;
  while (gap < parts.size() && parts[gap].data.shard->index == gap + 1) ++gap;
  const std::size_t others = count - parts.size() - 1;
  throw Error(
      fmt::format("shard {}/{} is missing{}", gap + 1, count, others > 0 ? fmt::format(", and {} more", others) : ""),
      "", {Diagnosis::MissingShard, fmt::format("{}/{}", gap + 1, count)});
}

Features concatenate(std::vector<Part> parts, const FeatureBudget& memory) {
  std::size_t rows = 0;
  for (const Part& part : parts) rows += part.data.samples.size();
  Features all{parts.front().data.space};
  memory.require(rows, all.space.dimensions());
  all.vectors = {rows, all.space.dimensions()};
  ClassLimit limit;
  for (Part& part : parts) {
    const Features data = std::move(part.data);
    std::ranges::copy(data.vectors.values(),
                      all.vectors.values().subspan(all.samples.size() * all.vectors.cols()).begin());
    for (const Sample& sample : data.samples) {
      limit.add(sample.label());
      all.samples.push_back(sample);
      all.samples.back().row = all.samples.size();
    }
    all.skipped.insert(all.skipped.end(), data.skipped.begin(), data.skipped.end());
  }
  return all;
}

}  // namespace

Features merge_feature_files(std::span<const std::string> paths, const FeatureBudget& memory) {
  std::vector<Part> parts;
  ExtractorSettings settings;
  for (const std::string& path : paths) {
    naming_file(path, [&] {
      parts.push_back({path, read_feature_file(path, memory)});
      const ExtractorSettings own = parts.back().data.space.extractor.value_or(ExtractorSettings());
      if (parts.size() == 1) settings = own;
      require_match(parts.back(), parts.front(), settings);
      settings.decode.ranges = widest(settings.decode.ranges, own.decode.ranges);
    });
  }
  if (parts.size() > 1) require_no_repeats(parts);
  if (parts.front().data.shard) {
    std::ranges::sort(parts, {}, [](const Part& part) { return part.data.shard->index; });
    require_all_shards(parts);
  }
  Features all = parts.size() == 1 ? std::move(parts.front().data) : concatenate(std::move(parts), memory);
  if (all.space.extractor) all.space.extractor = settings;
  all.shard.reset();
  return all;
}

}  // namespace svmtool
