#include <cstdint>
#include <string>

#include "data/readers/readers.hpp"
#include "fuzz/fuzz_input.hpp"
#include "svmtool/observer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace svmtool;
  const std::string bytes(data, data + size);
  fuzz::parse_as_file(bytes, [](const std::string& path) { detect_form(path, ""); });
  fuzz::parse_as_file(bytes, [&](const std::string& path) {
    read_feature_table(path, {size % 2 == 0, fuzz::kBudget}, Observer::none());
  });
  fuzz::parse_as_file(bytes, [&](const std::string& path) {
    read_manifest(path, {.need_labels = size % 2 == 0, .encoding = size % 3 == 0 ? "shift_jis" : ""}, Observer::none());
  });
  fuzz::parse_as_file(bytes, [](const std::string& path) { read_labels_file(path, "", Observer::none()); });
  return 0;
}
