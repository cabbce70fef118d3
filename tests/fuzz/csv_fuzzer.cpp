#include "fuzz_input.hpp"
#include "svmtool/dataset/feature_table.hpp"
#include "svmtool/dataset/form.hpp"
#include "svmtool/dataset/manifest.hpp"
#include "svmtool/dataset/npy_table.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace svmtool;
  const std::string bytes(data, data + size);
  Observer quiet;
  fuzz::parse_as_file(bytes, [](const std::string& path) { detect_form(path); });
  fuzz::parse_as_file(bytes, [&](const std::string& path) {
    read_feature_table(path, {size % 2 == 0, fuzz::kBudget}, quiet);
  });
  fuzz::parse_as_file(bytes, [&](const std::string& path) { read_manifest(path, size % 2 == 0, quiet); });
  fuzz::parse_as_file(bytes, [](const std::string& path) { read_labels_file(InputFile(path)); });
  return 0;
}
