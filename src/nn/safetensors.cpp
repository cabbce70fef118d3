#include "nn/safetensors.hpp"

#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <nlohmann/json.hpp>
#include <numeric>
#include <span>

#include "io/json_header.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

constexpr const char* kOtherNetwork =
    "config.json and model.safetensors must be those of one DINOv2, as transformers saves it";

[[noreturn]] void damaged(const std::string& detail) {
  throw Error("the weights are damaged: " + detail, "copy or download them again");
}

Indices sizes(const nlohmann::json& list) {
  if (!list.is_array() || !std::ranges::all_of(list, &nlohmann::json::is_number_unsigned))
    damaged("a size in its header is not a whole number");
  return list.get<Indices>();
}

template <class Stored>
std::vector<float> widened(const std::string& name, std::string_view bytes, std::size_t count) {
  if (bytes.size() != count * sizeof(Stored)) damaged(fmt::format("the size of {} does not fit its shape", name));
  std::vector<float> values(count);
  int all_finite = 1;
  for (std::size_t i = 0; i < count; ++i) {
    Stored stored;
    std::memcpy(static_cast<void*>(&stored), &bytes[i * sizeof stored], sizeof stored);
    values[i] = static_cast<float>(stored);
    all_finite &= std::abs(values[i]) <= std::numeric_limits<float>::max() ? 1 : 0;
  }
  if (all_finite == 0) damaged(name + " has values that are not finite");
  return values;
}

}  // namespace

Safetensors::Safetensors(std::string_view bytes) {
  std::uint64_t length = 0;
  if (bytes.starts_with("version https://git-lfs"))
    throw Error("a Git LFS pointer, not the weights", "run git lfs pull");
  if (bytes.size() < sizeof length) damaged("it is cut off");
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  if (length > bytes.size()) damaged("it is cut off, or is no safetensors file");
  const nlohmann::json header =
      parse_json_header(bytes.substr(0, length), [](const std::string& fault) { damaged("its header " + fault); });
  bytes.remove_prefix(length);

  try {
    for (const auto& entry : header.items()) {
      if (entry.key() == "__metadata__") continue;
      const Indices ends = sizes(entry.value().at("data_offsets"));
      if (ends.size() != 2 || ends[0] > ends[1] || ends[1] > bytes.size())
        damaged("it is shorter than its header declares");
      // Tensors that share their bytes could make a small file fill any memory.
      if ((bytes_ += ends[1] - ends[0]) > bytes.size()) damaged("its tensors overlap");
      tensors_[entry.key()] = {entry.value().at("dtype"), sizes(entry.value().at("shape")),
                               bytes.substr(ends[0], ends[1] - ends[0])};
    }
  } catch (const nlohmann::json::exception&) {
    damaged("a field of its header is missing or of the wrong type");
  }
}

std::vector<float> Safetensors::read(const std::string& name, const Indices& shape) const {
  if (!has(name)) throw Error(fmt::format("the tensor {} is missing", name), kOtherNetwork);
  const Tensor& tensor = tensors_.at(name);
  if (tensor.shape != shape) {
    throw Error(
        fmt::format("the tensor {} is {}, where config.json implies {}", name,
                    fmt::join(std::span(tensor.shape).first(std::min<std::size_t>(tensor.shape.size(), 8)), " x "),
                    fmt::join(shape, " x ")),
        kOtherNetwork);
  }
  const std::size_t count = std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
  if (tensor.type == "F32") return widened<float>(name, tensor.bytes, count);
  if (tensor.type == "F16") return widened<Eigen::half>(name, tensor.bytes, count);
  if (tensor.type == "BF16") return widened<Eigen::bfloat16>(name, tensor.bytes, count);
  throw Error(fmt::format("the tensor {} has the type {}", name, in_quotes(tensor.type)),
              "save the network in float32, float16 or bfloat16");
}

}  // namespace svmtool
