#include <cstdint>
#include <string>

#include "features/feature_file.hpp"
#include "fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace svmtool;
  const std::string bytes(data, data + size);
  fuzz::parse_as_file(fuzz::with_checksum(bytes), [](const std::string& path) {
    merge_feature_files({&path, 1}, fuzz::budget());
  });
  return 0;
}
