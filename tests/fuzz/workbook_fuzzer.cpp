#include <minizip/zip.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/tokens.hpp"
#include "fuzz/fuzz_table.hpp"

namespace {

/// Checksums would stop every mutation at the door. So unless it is an archive already, an input is the XML files of
/// one, each as its name, a newline and its text, with form feeds between them.
std::string zipped(const std::string& bytes) {
  if (bytes.starts_with("PK")) return bytes;
  static const svmtool::test::TemporaryFolder folder;
  const std::string path = folder / "book.zip";
  zipFile archive = zipOpen64(path.c_str(), APPEND_STATUS_CREATE);
  for (const std::string& entry : svmtool::split(bytes, '\f')) {
    const std::string name = entry.substr(0, entry.find('\n'));
    const std::string text = entry.substr(name.size());
    zipOpenNewFileInZip(archive, name.substr(0, 200).c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, 0, 0);
    zipWriteInFileInZip(archive, text.data(), static_cast<unsigned>(text.size()));
    zipCloseFileInZip(archive);
  }
  zipClose(archive, nullptr);
  return svmtool::test::file_bytes(path);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace svmtool;
  fuzz::parse_as_table(zipped({data, data + size}), {.need_labels = size % 2 == 0, .memory = fuzz::budget()});
  return 0;
}
