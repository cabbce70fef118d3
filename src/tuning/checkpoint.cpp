#include "tuning/checkpoint.hpp"

#include "base/memory.hpp"
#include "features/cache.hpp"
#include "io/container.hpp"
#include "platform/system.hpp"
#include "svmtool/output.hpp"

namespace svmtool {

// The fields of a checkpoint's header. The optimisers' values are arrays of the file.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TuningState, flips, rate, restarts, step, first_loss, loss, first_error, least_error,
                                   error)

namespace {

constexpr ContainerKind kCheckpointFile{"SVMTOOLT", "checkpoint"};

/// Finished runs stay too, so that a cross-validation which is stopped in its last fold keeps the others.
constexpr std::size_t kCheckpointRoom = 256 * kMebibyte;

void put_adam(const std::string& name, const Adam& adam, ContainerWriter& writer) {
  writer.put(name, adam.parameters);
  writer.put(name + "_means", adam.means);
  writer.put(name + "_squares", adam.squares);
}

Adam read_adam(const std::string& name, std::size_t count, const ContainerReader& reader) {
  Adam adam(reader.numbers<float>(name, count));
  adam.means = reader.numbers<float>(name + "_means", count);
  adam.squares = reader.numbers<float>(name + "_squares", count);
  return adam;
}

}  // namespace

Checkpoint::Checkpoint(std::string_view description) {
  if (!description.empty() && !cache_home().empty()) path_ = cache_home() / "svmtool/tuning" / wide_hash(description);
}

std::optional<TuningState> Checkpoint::load(std::size_t adapter_values, std::size_t head_values) const {
  try {
    const InputFile file(path_);
    const ContainerReader reader(file, kCheckpointFile);
    return reader.with_header([&](const nlohmann::json& header) {
      auto state = header.get<TuningState>();
      state.flips = static_cast<Flips>(reader.count(header.at("flips"), 0, 2));  // Checks the range.
      state.adapters = read_adam("adapters", adapter_values, reader);
      state.head = read_adam("head", head_values, reader);
      return state;
    });
  } catch (const Error&) {
    return std::nullopt;
  }
}

void Checkpoint::save(const TuningState& state, Observer& observer) {
  if (path_.empty()) return;
  try {
    const std::filesystem::path folder = std::filesystem::path(path_).parent_path();
    prepare_output_folder(folder);
    trim_folder(folder, kCheckpointRoom);
    ContainerWriter writer;
    put_adam("adapters", state.adapters, writer);
    put_adam("head", state.head, writer);
    writer.write(path_, kCheckpointFile, state);
  } catch (const Error& error) {
    observer.warning({std::string("if tuning is interrupted, it will start again: ") + error.what()});
    path_.clear();
  }
}

}  // namespace svmtool
