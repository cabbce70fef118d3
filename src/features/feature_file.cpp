#include "features/feature_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "base/memory.hpp"
#include "base/views.hpp"
#include "data/labels.hpp"
#include "data/sample.hpp"
#include "features/conform.hpp"
#include "features/feature_space.hpp"
#include "features/rows.hpp"
#include "image/intensity.hpp"
#include "platform/files.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

using nlohmann::json;

/// The frame, then the region's x, y, width and height; a width of 0 stands for no region.
constexpr std::size_t kPlaceSize = 5;

template <class Record, class Member>
auto column(const std::vector<Record>& records, Member member) {
  std::vector<std::decay_t<std::invoke_result_t<Member, const Record&>>> values;
  values.reserve(records.size());
  for (const Record& record : records) values.push_back(std::invoke(member, record));
  return values;
}

template <class Record, class Value>
void set_column(std::vector<Record>& records, Value Record::*member, std::vector<Value> values) {
  records.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) records[i].*member = std::move(values[i]);
}

void put_targets(const std::vector<Sample>& samples, ContainerWriter& writer) {
  writer.put("labels", column(samples, &Sample::label));
  if (std::ranges::all_of(samples, [](const Sample& sample) { return sample.target.index() <= 1; })) return;
  std::vector<std::uint8_t> kinds;
  std::vector<double> numbers;
  std::vector<std::uint64_t> set_sizes;
  std::vector<std::string> set_labels;
  for (const Sample& sample : samples) {
    const auto* number = std::get_if<double>(&sample.target);
    const auto* set = std::get_if<std::vector<std::string>>(&sample.target);
    kinds.push_back(static_cast<std::uint8_t>(sample.target.index()));
    numbers.push_back(number == nullptr ? 0 : *number);
    set_sizes.push_back(set == nullptr ? 0 : set->size());
    if (set != nullptr) set_labels.insert(set_labels.end(), set->begin(), set->end());
  }
  writer.put("target_kinds", kinds);
  writer.put("numbers", numbers);
  writer.put("set_sizes", set_sizes);
  writer.put("set_labels", set_labels);
}

void read_targets(const ContainerReader& reader, std::vector<Sample>& samples) {
  const std::vector<std::string> labels = reader.texts("labels", samples.size());
  ClassLimit limit;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    limit.add(labels[i]);
    samples[i].target = class_target(labels[i]);
  }
  if (!reader.has("target_kinds")) return;
  const auto kinds = reader.numbers<std::uint8_t>("target_kinds", samples.size());
  const auto numbers = reader.numbers<double>("numbers", samples.size());
  const auto [set_sizes, total] = reader.sizes("set_sizes", samples.size());
  const std::vector<std::string> set_labels = reader.texts("set_labels", total);
  auto next = set_labels.begin();
  for (std::size_t i = 0; i < samples.size(); next += set_sizes[i++]) {
    const std::array<Target, 4> by_kind{Target(), labels[i], std::vector(next, next + set_sizes[i]), numbers[i]};
    reader.require(kinds[i] < by_kind.size(), "a target is of an unknown kind");
    samples[i].target = by_kind[kinds[i]];
  }
}

void put_places(const std::vector<Sample>& samples, ContainerWriter& writer) {
  if (std::ranges::none_of(samples, [](const Sample& sample) { return sample.frame > 0 || sample.region; })) return;
  std::vector<std::uint32_t> places;
  for (const Sample& sample : samples) {
    const cv::Rect_<std::uint32_t> region = sample.region.value_or(cv::Rect());
    places.insert(places.end(),
                  {static_cast<std::uint32_t>(sample.frame), region.x, region.y, region.width, region.height});
  }
  writer.put("places", places);
  if (std::ranges::none_of(samples, [](const Sample& sample) { return sample.point.has_value(); })) return;
  std::vector<std::uint32_t> points;
  for (const Sample& sample : samples) {
    const cv::Point_<std::uint32_t> point = sample.point.value_or(cv::Point(-1, -1)) + cv::Point(1, 1);
    points.insert(points.end(), {point.x, point.y});
  }
  writer.put("points", points);  // From 1, so that 0 stands for none.
}

void read_places(const ContainerReader& reader, std::vector<Sample>& samples) {
  if (!reader.has("places")) return;
  const auto places = reader.numbers<std::uint32_t>("places", kPlaceSize * samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::uint32_t* place = &places[kPlaceSize * i];
    samples[i].frame = place[0];
    if (place[3] > 0) samples[i].region = cv::Rect_<std::uint32_t>(place[1], place[2], place[3], place[4]);
  }
  if (!reader.has("points")) return;
  const auto points = reader.numbers<std::uint32_t>("points", 2 * samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (points[2 * i] > 0) samples[i].point = cv::Point_<std::uint32_t>(points[2 * i] - 1, points[2 * i + 1] - 1);
  }
}

void put_fingerprints(const std::vector<Sample>& samples, ContainerWriter& writer) {
  std::vector<Fingerprint> prints;
  for (const Sample& sample : samples) {
    if (!sample.fingerprint) return;
    prints.push_back(*sample.fingerprint);
  }
  writer.put_rows("fingerprints", prints);
}

void read_fingerprints(const ContainerReader& reader, std::vector<Sample>& samples) {
  if (!reader.has("fingerprints")) return;
  const auto prints = reader.rows<Fingerprint>("fingerprints");
  reader.require(prints.size() == samples.size(), "the array fingerprints has the wrong size");
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i].fingerprint = prints[i];
}

/// Reads all of a feature file but its vectors.
Features read_samples(const json& header, const ContainerReader& reader) {
  Features data{read_feature_space(header.at("features"), reader)};
  if (header.contains("shard")) {
    const json& shard = header["shard"];
    const std::size_t count = reader.count(shard.at("count"), 1, SIZE_MAX);
    data.shard = {reader.count(shard.at("index"), 1, count), count, reader.count(shard.at("listing"), 0, SIZE_MAX)};
  }

  const std::size_t rows = reader.count(header.at("samples"), 0, reader.file().size() / sizeof(std::uint64_t));
  set_column(data.samples, &Sample::content, reader.numbers<std::uint64_t>("contents", rows));
  set_column(data.samples, &Sample::path, reader.texts("paths", rows));
  set_column(data.samples, &Sample::group, reader.texts("groups", rows));
  read_targets(reader, data.samples);
  read_places(reader, data.samples);
  read_fingerprints(reader, data.samples);
  if (reader.has("target_column")) data.target_column = reader.texts("target_column", 1).front();

  for (std::size_t i = 0; i < rows; ++i) data.samples[i].row = i + 1;

  const std::size_t skipped = reader.count(header.at("skipped"), 0, SIZE_MAX);
  set_column(data.skipped, &Skipped::path, reader.texts("skipped_paths", skipped));
  set_column(data.skipped, &Skipped::reason, reader.texts("skipped_reasons", skipped));
  return data;
}

DataSize stored_size(const Features& data, const ContainerReader& reader) {
  return {data.samples.size(), data.space.dimensions(), count_classes(data.samples), reader.vector_bytes("vectors")};
}

struct Piece {
  std::string path;
  Features data;
};

void require_match(const Piece& piece, const Piece& first, const ExtractorSettings& settings) {
  const std::string advice = fmt::format("every file must be extracted like {}", printable(first.path));
  const FeatureSpace& a = piece.data.space;
  const FeatureSpace& b = first.data.space;
  if (a.descriptors() != b.descriptors()) {
    throw Error(fmt::format("it holds the features {}, not {}", printable(a.name), printable(b.name)), advice);
  }
  if (a.extractor && b.extractor) require_same_settings(a, settings);
  if (a.blocks != b.blocks || a.columns != b.columns || a.first_index != b.first_index) {
    throw Error("its columns differ from the other files'", advice);
  }
  const Shard mine = piece.data.shard.value_or(Shard{.count = 0});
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

void require_no_repeats(const std::vector<Piece>& pieces) {
  std::map<std::uint64_t, const Piece*> seen;
  for (const Piece& piece : pieces) {
    const std::optional<Shard>& shard = piece.data.shard;
    const auto [earlier, is_new] = seen.emplace(shard ? shard->index : data_hash(piece.data), &piece);
    if (is_new) continue;
    const std::string what = shard ? fmt::format("shard {}/{}", shard->index, shard->count) : "the same data";
    throw Error(fmt::format("{} is given twice: as {} and as {}", what, printable(earlier->second->path),
                            printable(piece.path)),
                "give each file once");
  }
}

/// `pieces` are shards in order, none of them twice.
void require_all_shards(const std::vector<Piece>& pieces) {
  const std::size_t count = pieces.front().data.shard->count;
  if (pieces.size() == count) return;
  std::size_t gap = 0;
  while (gap < pieces.size() && pieces[gap].data.shard->index == gap + 1) ++gap;
  const std::size_t others = count - pieces.size() - 1;
  throw Error(
      fmt::format("shard {}/{} is missing{}", gap + 1, count, others > 0 ? fmt::format(", and {} more", others) : ""),
      "", {Diagnosis::MissingShard, fmt::format("{}/{}", gap + 1, count)});
}

/// What the files hold together, found without reading their vectors.
DataSize joint_size(std::span<const std::string> paths) {
  DataSize size;
  ClassLimit classes;
  for (const std::string& path : paths) {
    const DataSize own = naming_file(path, [&] {
      const InputFile file(path);
      const ContainerReader reader(file, kFeatureFile);
      const Features data = reader.with_header([&](const json& header) { return read_samples(header, reader); });
      for (const Sample& sample : data.samples) classes.add(sample.label());
      return stored_size(data, reader);
    });
    size = {size.samples + own.samples, own.dimensions, classes.count(), size.bytes + own.bytes};
  }
  return size;
}

Features concatenate(std::vector<Piece> pieces) {
  const auto is_sparse = [](const Piece& piece) { return piece.data.vectors.is_sparse(); };
  Features all{.space = pieces.front().data.space, .target_column = pieces.front().data.target_column};
  std::size_t rows = 0;
  for (const Piece& piece : pieces) rows += piece.data.samples.size();
  const std::size_t dimensions = all.space.dimensions();
  all.vectors = std::ranges::any_of(pieces, is_sparse) ? Vectors::sparse(dimensions) : Vectors(rows, dimensions);
  all.vectors.resize_rows(0);  // The room stays.
  for (Piece& piece : pieces) {
    const Features data = std::move(piece.data);
    all.vectors.append(data.vectors);
    for (const Sample& sample : data.samples) {
      all.samples.push_back(sample);
      all.samples.back().row = all.samples.size();
    }
    all.skipped.insert(all.skipped.end(), data.skipped.begin(), data.skipped.end());
  }
  return all;
}

}  // namespace

void write_feature_file(const Features& data, const std::string& path) {
  ContainerWriter writer;
  json header{{"release", release()},
              {"features", write_feature_space(data.space, writer)},
              {"samples", data.samples.size()},
              {"skipped", data.skipped.size()}};
  if (data.shard) {
    header["shard"] = {{"index", data.shard->index}, {"count", data.shard->count}, {"listing", data.shard->listing}};
  }
  writer.put_vectors("vectors", data.vectors);
  writer.put("contents", column(data.samples, &Sample::content));
  writer.put("paths", column(data.samples, &Sample::path));
  writer.put("groups", column(data.samples, &Sample::group));
  put_targets(data.samples, writer);
  put_places(data.samples, writer);
  put_fingerprints(data.samples, writer);
  if (!data.target_column.empty()) writer.put("target_column", std::vector{data.target_column});
  writer.put("skipped_paths", column(data.skipped, &Skipped::path));
  writer.put("skipped_reasons", column(data.skipped, &Skipped::reason));
  writer.write(path, kFeatureFile, header);
}

Features read_feature_file(const std::string& path, const FeatureBudget& memory) {
  const InputFile file(path);
  const ContainerReader reader(file, kFeatureFile);
  Features data = reader.with_header([&](const json& header) { return read_samples(header, reader); });
  memory.require(stored_size(data, reader));
  data.vectors = reader.vectors("vectors", data.samples.size(), data.space.dimensions());
  reader.require(!data.vectors.is_sparse() || !data.space.extractor, "the features of images are sparse");
  return data;
}

Features merge_feature_files(std::span<const std::string> paths, const FeatureBudget& memory, bool later_wins) {
  if (paths.size() > 1) {
    const DataSize size = joint_size(paths);
    require_memory("joining the files, and working on them",
                   std::max(memory.needed(size), memory.held + 2 * size.bytes), memory.bytes);
  }
  std::vector<Piece> pieces;
  ExtractorSettings settings;
  for (const std::string& path : paths) {
    naming_file(path, [&] {
      pieces.push_back({path, read_feature_file(path, memory)});
      const FeatureSpace& space = pieces.back().data.space;
      const ExtractorSettings own = space.extractor ? *space.extractor : ExtractorSettings();
      if (pieces.size() == 1) settings = own;
      require_match(pieces.back(), pieces.front(), settings);
      settings.decode.ranges = widest(settings.decode.ranges, own.decode.ranges);
      settings.tile = common_tile(settings.tile, own.tile);
      settings.scaled = settings.scaled || own.scaled;
    });
  }
  const bool corrects = later_wins && pieces.size() > 1 && !pieces.front().data.shard;
  Indices sources;
  for (std::size_t i = 0; i < pieces.size(); ++i) sources.resize(sources.size() + pieces[i].data.samples.size(), i);
  if (pieces.size() > 1) require_no_repeats(pieces);
  if (pieces.front().data.shard) {
    std::ranges::sort(pieces, {}, [](const Piece& piece) { return piece.data.shard->index; });
    require_all_shards(pieces);
  }
  Features all = pieces.size() == 1 ? std::move(pieces.front().data) : concatenate(std::move(pieces));
  if (all.space.extractor) set_extractor(all.space, settings);
  all.shard.reset();
  if (corrects) keep_rows(all, latest_rows(all.samples, content_keys(all.samples), sources));
  return all;
}

}  // namespace svmtool
