#include "svmtool/dataset/feature_file.hpp"

#include <nlohmann/json.hpp>

#include "svmtool/base/version.hpp"
#include "svmtool/dataset/feature_space_json.hpp"
#include "svmtool/dataset/labels.hpp"

namespace svmtool {
namespace {

using nlohmann::json;

template <class Record, class Value>
std::vector<Value> column(const std::vector<Record>& records, Value Record::*member) {
  std::vector<Value> values;
  values.reserve(records.size());
  for (const Record& record : records) values.push_back(record.*member);
  return values;
}

template <class Record, class Value>
void set_column(std::vector<Record>& records, Value Record::*member, std::vector<Value> values) {
  records.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) records[i].*member = std::move(values[i]);
}

Dataset read_arrays(const json& header, ContainerReader& reader, std::size_t file_size, const FeatureBudget& memory) {
  Dataset data{read_feature_space(header.at("features"), reader)};
  if (header.contains("shard")) {
    const json& shard = header["shard"];
    const std::size_t count = reader.count(shard.at("count"), 1, SIZE_MAX);
    data.shard = {reader.count(shard.at("index"), 1, count), count, reader.count(shard.at("listing"), 0, SIZE_MAX)};
  }
  const std::size_t rows = reader.count(header.at("samples"), 0, file_size / sizeof(float) / data.space.dimensions());
  memory.require(rows, data.space.dimensions());
  data.features = reader.take_matrix(rows, data.space.dimensions());
  set_column(data.samples, &Sample::content, reader.take<std::uint64_t>(rows));
  for (const auto member : {&Sample::path, &Sample::label, &Sample::group}) {
    set_column(data.samples, member, reader.take_strings(rows));
  }
  const std::size_t skipped = reader.count(header.at("skipped"), 0, file_size);
  for (const auto member : {&Skipped::path, &Skipped::reason}) {
    set_column(data.skipped, member, reader.take_strings(skipped));
  }
  reader.finish();

  ClassLimit limit;
  for (std::size_t i = 0; i < rows; ++i) {
    reader.require(!data.samples[i].label.empty(), "a label is empty");
    limit.add(data.samples[i].label);
    data.samples[i].row = i + 1;
  }
  return data;
}

}  // namespace

void write_feature_file(const Dataset& data, const std::string& path) {
  json header{{"release", release()},
              {"features", feature_space_json(data.space)},
              {"samples", data.samples.size()},
              {"skipped", data.skipped.size()}};
  if (data.shard) {
    header["shard"] = {{"index", data.shard->index}, {"count", data.shard->count}, {"listing", data.shard->listing}};
  }
  ContainerWriter writer(path, kFeatureFile, header);
  writer.put_strings(data.space.columns);
  writer.put(data.features.values());
  writer.put(column(data.samples, &Sample::content));
  for (const auto member : {&Sample::path, &Sample::label, &Sample::group})
    writer.put_strings(column(data.samples, member));
  for (const auto member : {&Skipped::path, &Skipped::reason}) writer.put_strings(column(data.skipped, member));
  writer.commit();
}

Dataset read_feature_file(const InputFile& file, const FeatureBudget& memory) {
  json header;
  ContainerReader reader(file, kFeatureFile, header);
  try {
    return read_arrays(header, reader, file.size(), memory);
  } catch (const json::exception&) {
    reader.damaged("a field of its header is missing or of the wrong type");
  }
}

}  // namespace svmtool
