#include "io/zipped_xml.hpp"

#include <fmt/format.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

constexpr int kAnyCase = 2;

[[noreturn]] void damaged(const std::string& entry) {
  throw Error(fmt::format("the workbook is damaged at {}", printable(entry)), "save it again, or as CSV");
}

/// Writers differ in their prefixes: <x:row> is <row>.
struct PrefixRemover : pugi::xml_tree_walker {
  template <class Named>
  static void remove_prefix(Named& named) {
    if (const char* colon = std::strchr(named.name(), ':')) named.set_name(std::string(colon + 1).c_str());
  }

  bool for_each(pugi::xml_node& node) override {
    remove_prefix(node);
    for (pugi::xml_attribute attribute : node.attributes()) remove_prefix(attribute);
    return depth() < kMaxXmlNesting;
  }
};

}  // namespace

ZippedXml::ZippedXml(const InputFile& file, FeatureBudget memory)
    : archive_(unzOpen64(file.path().c_str()), unzClose), memory_(std::move(memory)) {}

bool ZippedXml::has(const std::string& entry) const {
  return archive_ && unzLocateFile(archive_.get(), entry.c_str(), kAnyCase) == UNZ_OK;
}

pugi::xml_document ZippedXml::parse(const std::string& entry) {
  unz_file_info64 facts{};
  if (!has(entry) || unzGetCurrentFileInfo64(archive_.get(), &facts, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
    damaged(entry);
  const std::size_t size = std::min<std::size_t>(facts.uncompressed_size, kMaxWorkbookBytes + 1);
  if ((unpacked_ += size) > kMaxWorkbookBytes) {
    throw Error(fmt::format("the workbook unpacks to more than the limit of {} MiB", kMaxWorkbookBytes / kMebibyte),
                "save the sheet as CSV");
  }
  // The text, and a tree of about six times its size. What is asked for leaves room for the rest of the workbook.
  require_memory("reading the workbook", memory_.held + 8 * unpacked_, memory_.bytes, 32 * unpacked_);

  std::string text(size, '\0');
  const bool whole =
      unzOpenCurrentFile(archive_.get()) == UNZ_OK &&
      unzReadCurrentFile(archive_.get(), text.data(), static_cast<unsigned>(size)) == static_cast<int>(size);
  pugi::xml_document document;
  PrefixRemover remover;
  if (unzCloseCurrentFile(archive_.get()) != UNZ_OK || !whole ||  // Closing compares the checksum.
      !document.load_buffer(text.data(), size, pugi::parse_default | pugi::parse_ws_pcdata) ||
      !document.traverse(remover))
    damaged(entry);
  return document;
}

}  // namespace svmtool
