#include "svmtool/model/model_file.hpp"

#include <nlohmann/json.hpp>

#include "svmtool/base/limits.hpp"
#include "svmtool/dataset/feature_space_json.hpp"
#include "svmtool/svm/one_vs_rest.hpp"

namespace svmtool {
namespace {

using nlohmann::json;

json header_of(const Model& model) {
  const TrainingRecord& record = model.record;
  json header{{"release", record.release},
              {"classes", model.classes.size()},
              {"features", feature_space_json(model.space)},
              {"kernel", {{"name", model.kernel.type->name}}},
              {"support_vectors", model.support_vectors.rows()},
              {"novelty", !model.references.empty()},
              {"training",
               {{"solver", record.solver},
                {"C", record.cost},
                {"balanced", record.balanced},
                {"seed", record.seed},
                {"validation_error", record.validation_error},
                {"converged", model.converged()},
                {"content_hashes", record.content.size()}}}};
  for (const Parameter parameter : model.kernel.type->parameters()) {
    header["kernel"][std::string(info(parameter).name)] = model.kernel.parameters[parameter];
  }
  if (model.calibration) {
    header["calibration"] = {{"temperature", model.calibration->temperature},
                             {"corners", model.calibration->claimed.size()}};
  }
  return header;
}

template <class T>
void put_one(ContainerWriter& writer, T value) {
  writer.put(std::array{value});
}

Kernel read_kernel(const json& field, const ContainerReader& reader) {
  Kernel kernel{find_kernel_type(field.at("name").get<std::string>())};
  if (kernel.type == nullptr) {
    throw Error("the model's kernel " + in_quotes(field.at("name").get<std::string>()) +
                " is unknown: upgrade svmtool");
  }
  for (const Parameter parameter : kernel.type->parameters()) {
    kernel.parameters[parameter] = field.at(std::string(info(parameter).name));
    reader.require(info(parameter).allows(kernel.parameters[parameter]), "a kernel parameter is out of range");
  }
  return kernel;
}

Machine read_machine(ContainerReader& reader, std::size_t support_vectors) {
  Machine machine;
  machine.support = reader.take<std::uint32_t>(reader.take<std::uint64_t>(1).front());
  machine.coefficients = reader.take_finite(machine.support.size());
  machine.bias = reader.take_finite(1).front();
  reader.require(std::ranges::all_of(machine.support, [&](std::uint32_t row) { return row < support_vectors; }),
                 "a machine names a support vector that is not there");
  return machine;
}

Calibration read_calibration(const json& field, ContainerReader& reader) {
  const std::size_t corners = reader.count(field.at("corners"), 0, 1000);
  Calibration calibration{reader.positive(field.at("temperature")), reader.take_finite(corners),
                          reader.take_finite(corners)};
  reader.require(calibration.temperature > 1e-12, "its temperature is out of range");
  for (const std::vector<double>* values : {&calibration.claimed, &calibration.observed}) {
    reader.require(corners == 0 || (std::ranges::is_sorted(*values) && values->front() >= 0 && values->back() <= 1),
                   "its calibration does not rise from 0 to 1");
  }
  return calibration;
}

ClassReference read_reference(ContainerReader& reader, std::size_t dimensions) {
  ClassReference reference{reader.take_matrix(reader.take<std::uint64_t>(1).front(), dimensions),
                           reader.take_finite(1).front()};
  reader.require(reference.samples.rows() > 0 && reference.spacing > 1e-100, "a class has no reference for novelty");
  return reference;
}

TrainingRecord read_record(const json& header, ContainerReader& reader, std::size_t class_count) {
  const json& field = header.at("training");
  TrainingRecord record{.release = header.at("release"),
                        .solver = field.at("solver"),
                        .cost = reader.positive(field.at("C")),
                        .balanced = field.at("balanced"),
                        .seed = reader.count(field.at("seed"), 0, SIZE_MAX),
                        .validation_error = field.at("validation_error")};
  for (const std::uint64_t size : reader.take<std::uint64_t>(class_count)) record.class_sizes.push_back(size);
  record.content = reader.take<std::uint64_t>(reader.count(field.at("content_hashes"), 0, SIZE_MAX));
  reader.require(std::ranges::is_sorted(record.content), "its content hashes are out of order");
  return record;
}

Model read_model(const json& header, ContainerReader& reader) {
  Model model{.space = read_feature_space(header.at("features"), reader),
              .kernel = read_kernel(header.at("kernel"), reader)};
  const std::size_t class_count = reader.count(header.at("classes"), 2, kMaxClasses);
  const std::size_t dimensions = model.space.dimensions();
  model.classes = reader.take_strings(class_count);
  reader.require(std::ranges::adjacent_find(model.classes, std::greater_equal()) == model.classes.end() &&
                     !model.classes[0].empty(),
                 "its classes are out of order");
  model.block_weights = reader.take_finite(model.space.blocks.size());
  reader.require(std::ranges::all_of(model.block_weights, [](double weight) { return weight > 0 && weight < 1e9; }),
                 "a block's weight is out of range");
  model.support_vectors = reader.take_matrix(reader.count(header.at("support_vectors"), 0, UINT32_MAX), dimensions);
  for (std::size_t m = 0; m < machine_count(class_count); ++m) {
    model.machines.push_back(read_machine(reader, model.support_vectors.rows()));
    model.machines.back().converged = header.at("training").at("converged");
  }
  if (header.contains("calibration")) model.calibration = read_calibration(header["calibration"], reader);
  for (std::size_t c = 0; c < class_count && header.at("novelty").get<bool>(); ++c) {
    model.references.push_back(read_reference(reader, dimensions));
  }
  model.record = read_record(header, reader, class_count);
  reader.finish();
  return model;
}

}  // namespace

void save_model(const Model& model, const std::string& path) {
  ContainerWriter writer(path, kModelFile, header_of(model));
  writer.put_strings(model.space.columns);
  writer.put_strings(model.classes);
  writer.put(model.block_weights);
  writer.put(model.support_vectors.values());
  for (const Machine& machine : model.machines) {
    put_one<std::uint64_t>(writer, machine.support.size());
    writer.put(machine.support);
    writer.put(machine.coefficients);
    put_one(writer, machine.bias);
  }
  if (model.calibration) {
    writer.put(model.calibration->claimed);
    writer.put(model.calibration->observed);
  }
  for (const ClassReference& reference : model.references) {
    put_one<std::uint64_t>(writer, reference.samples.rows());
    writer.put(reference.samples.values());
    put_one(writer, reference.spacing);
  }
  for (const std::size_t size : model.record.class_sizes) put_one<std::uint64_t>(writer, size);
  writer.put(model.record.content);
  writer.commit();
}

Model load_model(const std::string& path) {
  return naming_file(path, [&] {
    const InputFile file(path);
    json header;
    ContainerReader reader(file, kModelFile, header);
    try {
      return read_model(header, reader);
    } catch (const json::exception&) {
      reader.damaged("a field of its header is missing or of the wrong type");
    }
  });
}

}  // namespace svmtool
