#include "base/memory.hpp"
#include "features/feature_file.hpp"
#include "tasks/table.hpp"

// A Model in one file. Each head stores itself, and docs/formats.md lists the arrays.
namespace svmtool {
namespace {

using nlohmann::json;

void write_record(const TrainingRecord& record, json& header, ContainerWriter& writer) {
  header["release"] = record.release;
  header["training"] = {{"solver", record.solver},
                        {"C", record.cost},
                        {"balanced", record.balanced},
                        {"seed", record.seed},
                        {"validation_error", record.validation_error},
                        {"content_hashes", record.seen.content.size()}};
  if (record.mix) header["training"]["mix"] = *record.mix;
  if (record.tuning) header["training"]["tuning"] = tuning_json(*record.tuning);
  if (record.automatic) header["training"]["auto"] = true;
  writer.put("class_sizes", std::vector<std::uint64_t>(record.class_sizes.begin(), record.class_sizes.end()));
  writer.put("contents", record.seen.content);
  if (!record.seen.fingerprints.empty()) writer.put_rows("fingerprints", record.seen.fingerprints);
  if (!record.seen.groups.empty()) {
    header["training"]["group_hashes"] = record.seen.groups.size();
    writer.put("group_hashes", record.seen.groups);
  }
  if (!record.target_column.empty()) writer.put("target_column", std::vector{record.target_column});
  std::vector<std::string> options;
  for (const auto& [name, value] : record.options) options.insert(options.end(), {name, value});
  if (options.empty()) return;
  header["training"]["options"] = record.options.size();
  writer.put("options", options);
}

TuningRecord read_tuning(const json& field, const ContainerReader& reader) {
  const auto* flips = std::ranges::find(kFlipsNames, field.at("flips").get<std::string>());
  reader.require(flips != kFlipsNames.end(), "its flips are unknown");
  return {reader.positive(field.at("epochs")), static_cast<Flips>(flips - kFlipsNames.begin()),
          reader.count(field.at("held_out"), 0, SIZE_MAX)};
}

TrainingRecord read_record(const json& header, const ContainerReader& reader, std::size_t class_count) {
  const json& field = header.at("training");
  const auto sizes = reader.numbers<std::uint64_t>("class_sizes", class_count);
  TrainingRecord record{.release = header.at("release"),
                        .solver = field.at("solver"),
                        .cost = reader.positive(field.at("C")),
                        .mix = field.contains("mix") ? std::optional(reader.positive(field["mix"])) : std::nullopt,
                        .balanced = field.at("balanced"),
                        .seed = reader.count(field.at("seed"), 0, SIZE_MAX),
                        .validation_error = field.at("validation_error"),
                        .class_sizes = {sizes.begin(), sizes.end()}};
  record.seen.content =
      reader.numbers<std::uint64_t>("contents", reader.count(field.at("content_hashes"), 0, SIZE_MAX));
  if (field.contains("tuning")) record.tuning = read_tuning(field["tuning"], reader);
  record.automatic = field.value("auto", false);
  if (reader.has("target_column")) record.target_column = reader.texts("target_column", 1).front();
  if (field.contains("options")) {
    const std::vector<std::string> options = reader.texts("options", 2 * reader.count(field["options"], 1, 100));
    for (std::size_t i = 0; i < options.size(); i += 2) record.options[options[i]] = options[i + 1];
  }
  if (reader.has("fingerprints")) record.seen.fingerprints = reader.rows<Fingerprint>("fingerprints");
  if (field.contains("group_hashes"))
    record.seen.groups =
        reader.numbers<std::uint64_t>("group_hashes", reader.count(field["group_hashes"], 0, SIZE_MAX));
  reader.require(std::ranges::is_sorted(record.seen.content) && std::ranges::is_sorted(record.seen.groups),
                 "its hashes of samples are out of order");
  return record;
}

}  // namespace

void Model::save(const std::string& path) const {
  ContainerWriter writer;
  json header{{"features", write_feature_space(space(), writer)}};
  const NetworkSettings* network = network_of(space());
  if (network != nullptr && network->weights) writer.put_bytes("network_weights", *network->weights);
  write_record(contents_->record, header, writer);
  contents_->head->write(header, writer);
  writer.write(path, kModelFile, header);
}

Model Model::load(const std::string& path, FeatureBudget& memory) {
  naming_file(path, [&] {
    const InputFile file(path);
    if (!kModelFile.matches(file)) return;
    memory.held += 2 * file.size();  // Another threshold makes a copy, and so does packing a network.
    // What is asked for leaves room for a network, or for as many features as the model has.
    require_memory("the model", memory.held, memory.bytes, file.size() + 160 * kMebibyte);
  });
  return load(path);
}

Model Model::load(const std::string& path) {
  Model model = naming_file(path, [&] {
    const InputFile file(path);
    const ContainerReader reader(file, kModelFile);
    return reader.with_header([&](const json& header) {
      const Task& task = task_of_head(header.at("head"));
      const FeatureSpace space = read_feature_space(header.at("features"), reader);
      const HeadPointer head = task.read_head(header, reader, space);
      return make_model(space, head, read_record(header, reader, head->counted_classes()));
    });
  });
  model.source_ = path;
  return model;
}

}  // namespace svmtool
