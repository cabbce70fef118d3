#include <cstdint>
#include <string>

#include "data/readers/readers.hpp"
#include "fuzz/fuzz_input.hpp"
#include "svmtool/observer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace svmtool;
  Account account(Observer::none());
  const std::string bytes(data, data + size);
  fuzz::parse_as_file(bytes, [](const std::string& path) {
    read_npy_table(path, {}, {false, fuzz::budget()}, {.dimensions = 4});
  });
  fuzz::parse_as_file(bytes, [&](const std::string& path) { read_labels_file(path, {}, account); });
  return 0;
}
