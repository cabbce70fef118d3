#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "io/container.hpp"

// Format version 1, whose arrays have no names, and are known by their order. No other file knows it.
namespace svmtool {
namespace {

using nlohmann::json;

/// Steps through the arrays in their order. A name that comes again gains another piece.
class Cursor {
 public:
  Cursor(const ContainerReader& reader, std::size_t start, std::size_t end)
      : reader_(reader), next_(start), end_(end) {}

  template <class T>
  void numbers(const std::string& name, std::size_t rows, std::size_t cols = 1) {
    pass(name, array_type<T>(), rows, cols * sizeof(T));
  }

  /// Steps over one u64, and returns it.
  std::size_t size(const std::string& name) {
    numbers<std::uint64_t>(name, 1);
    return reader_.file().read_number<std::uint64_t>(next_ - sizeof(std::uint64_t));
  }

  void texts(const std::string& name, std::size_t count) {
    const std::size_t start = next_;
    pass(name, "text", count, sizeof(std::uint32_t));
    std::vector<std::uint32_t> lengths(count);
    reader_.file().read(start, {reinterpret_cast<char*>(lengths.data()), next_ - start});
    pass(name, "text", std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}), 1);
  }

  std::map<std::string, StoredArray> finish() {
    reader_.require(next_ == end_, "it holds more data than its header declares");
    return std::move(arrays_);
  }

 private:
  void pass(const std::string& name, const std::string& type, std::size_t count, std::size_t each) {
    reader_.require(count <= (end_ - next_) / each, "it is shorter than its header declares");
    arrays_[name].type = type;
    arrays_[name].pieces.push_back({next_, count * each});
    next_ += count * each;
  }

  const ContainerReader& reader_;
  std::size_t next_;
  std::size_t end_;
  std::map<std::string, StoredArray> arrays_;
};

void name_model_arrays(const json& header, std::size_t dimensions, const ContainerReader& reader, Cursor& cursor) {
  const auto count = [&](const json& field) { return reader.count(field, 0, SIZE_MAX); };
  const std::size_t classes = reader.count(header.at("classes"), 2, kMaxClasses);
  cursor.texts("classes", classes);
  cursor.numbers<double>("block_weights", header.at("features").at("blocks").size());
  cursor.numbers<float>("support_vectors", count(header.at("support_vectors")), dimensions);
  for (std::size_t m = 0; m < (classes == 2 ? 1 : classes); ++m) {
    const std::size_t size = cursor.size("machine_sizes");
    cursor.numbers<std::uint32_t>("support", size);
    cursor.numbers<double>("coefficients", size);
    cursor.numbers<double>("biases", 1);
  }
  if (header.contains("calibration")) {
    for (const char* name : {"claimed", "observed"})
      cursor.numbers<double>(name, count(header["calibration"].at("corners")));
  }
  for (std::size_t c = 0; c < classes && header.at("novelty").get<bool>(); ++c) {
    cursor.numbers<float>("references", cursor.size("reference_sizes"), dimensions);
    cursor.numbers<double>("spacings", 1);
  }
  cursor.numbers<std::uint64_t>("class_sizes", classes);
  cursor.numbers<std::uint64_t>("contents", count(header.at("training").at("content_hashes")));
}

void name_feature_arrays(const json& header, std::size_t dimensions, const ContainerReader& reader, Cursor& cursor) {
  const std::size_t samples = reader.count(header.at("samples"), 0, SIZE_MAX);
  cursor.numbers<float>("vectors", samples, dimensions);
  cursor.numbers<std::uint64_t>("contents", samples);
  for (const char* name : {"paths", "labels", "groups"}) cursor.texts(name, samples);
  for (const char* name : {"skipped_paths", "skipped_reasons"})
    cursor.texts(name, reader.count(header.at("skipped"), 0, SIZE_MAX));
}

}  // namespace

std::map<std::string, StoredArray> migrate_version_1(const ContainerReader& reader, const ContainerKind& kind,
                                                     json& header, std::size_t start, std::size_t end) {
  Cursor cursor(reader, start, end);
  std::size_t dimensions = 0;
  for (const json& block : header.at("features").at("blocks"))
    dimensions += reader.count(block.at("size"), 1, kMaxDimensions);
  reader.require(dimensions > 0, "its blocks are invalid");
  if (header["features"].at("named_columns").get<bool>()) cursor.texts("columns", dimensions);

  if (kind.output == OutputKind::Model) {
    header["head"] = "classifier";
    name_model_arrays(header, dimensions, reader, cursor);
  } else {
    name_feature_arrays(header, dimensions, reader, cursor);
  }
  return cursor.finish();
}

}  // namespace svmtool
