#include "svmtool/io/file_bytes.hpp"

#include <sys/mman.h>

#include "svmtool/io/input_file.hpp"

namespace svmtool {

FileBytes::FileBytes(const std::string& path) {
  constexpr std::size_t kLargestCopy = std::size_t{32} << 20U;
  const InputFile file(path);
  if (file.size() <= kLargestCopy) {
    copy_ = file.read_up_to(0, file.size());
    view_ = copy_;
    return;
  }
  mapping_ = ::mmap(nullptr, file.size(), PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (mapping_ == MAP_FAILED) throw Error(system_reason());
  view_ = {static_cast<const char*>(mapping_), file.size()};
}

FileBytes::~FileBytes() {
  if (mapping_ != nullptr) ::munmap(mapping_, view_.size());
}

}  // namespace svmtool
