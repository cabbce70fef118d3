#include "io/zipped_xml.hpp"

#include <fmt/format.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "platform/encoding.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

[[noreturn]] void damaged_entry(const std::string& entry) {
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

/// Finds the tags of the open entry of an archive. The XML that it has passed gathers in `text`.
class TagScanner {
 public:
  TagScanner(void* archive, const std::string& entry) : archive_(archive), entry_(entry) {}

  /// The next start or end tag, which `text` then ends with. Empty at the end of the entry.
  std::string_view next() {
    while (read_through('<')) {
      const std::size_t start = text.size() - 1;
      quote_ = 0;
      for (std::size_t seen = start; !closes(std::string_view(text).substr(start), seen - start);) {
        seen = text.size();
        if (!read_through('>')) damaged_entry(entry_);
      }
      if (text[start + 1] != '!' && text[start + 1] != '?') return std::string_view(text).substr(start);
    }
    return {};
  }

  std::string text;

 private:
  /// Whether `markup` is whole. A > may also stand in a comment, in CDATA or in the value of an attribute.
  bool closes(std::string_view markup, std::size_t seen) {
    if (markup.starts_with("<!--")) return markup.ends_with("-->");
    if (markup.starts_with("<?")) return markup.ends_with("?>");
    if (markup.starts_with("<![")) return markup.ends_with("]]>");
    for (const char c : markup.substr(seen)) {
      if (quote_ == 0 ? c == '"' || c == '\'' : c == quote_) quote_ = quote_ == 0 ? c : '\0';
    }
    return quote_ == 0 && markup.ends_with('>');
  }

  bool read_through(char last) {
    while (!rest_.empty() || unpack()) {
      const std::size_t end = rest_.find(last);
      const std::size_t length = end == std::string_view::npos ? rest_.size() : end + 1;
      text += rest_.substr(0, length);
      rest_.remove_prefix(length);
      if (text.size() > kMaxLineBytes) {
        throw Error(fmt::format("a row of the workbook is longer than the limit of {} MiB", kMaxLineBytes / kMebibyte),
                    "save the sheet as CSV");
      }
      if (end != std::string_view::npos) return true;
    }
    return false;
  }

  bool unpack() {
    constexpr unsigned kPieceBytes = 1U << 16U;
    piece_.resize(kPieceBytes);
    const int size = unzReadCurrentFile(archive_, piece_.data(), kPieceBytes);
    if (size < 0) damaged_entry(entry_);
    piece_.resize(size);
    if (std::exchange(is_first_, false) && marked_encoding(piece_).starts_with("UTF-16"))
      transcoder_.emplace(marked_encoding(piece_));
    if (transcoder_) {
      const std::string bytes = cut_character_ + piece_;
      std::string_view left = bytes;
      piece_ = transcoder_->take(left);
      if (left.size() > 3) damaged_entry(entry_);
      cut_character_ = left;
    }
    rest_ = piece_;
    return size > 0;
  }

  void* archive_;
  const std::string& entry_;
  std::string piece_;
  std::string_view rest_;
  char quote_ = 0;
  bool is_first_ = true;
  std::optional<Transcoder> transcoder_;
  std::string cut_character_;
};

std::string_view local_name(std::string_view tag) {
  const std::string_view name = tag.substr(1, tag.find_first_of(" \t\r\n/>") - 1);
  return name.substr(name.find(':') + 1);
}

}  // namespace

ZippedXml::ZippedXml(const InputFile& file, FeatureBudget memory)
    : archive_(unzOpen64(file.path().c_str()), unzClose), memory_(std::move(memory)) {}

bool ZippedXml::has(const std::string& entry) const {
  constexpr int kAnyCase = 2;
  return archive_ && unzLocateFile(archive_.get(), entry.c_str(), kAnyCase) == UNZ_OK;
}

void ZippedXml::open(const std::string& entry) {
  unz_file_info64 facts{};
  if (!has(entry) || unzGetCurrentFileInfo64(archive_.get(), &facts, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
    damaged_entry(entry);
  unpacked_ += std::min<std::size_t>(facts.uncompressed_size, kMaxWorkbookBytes + 1);
  if (unpacked_ > kMaxWorkbookBytes) {
    throw Error(fmt::format("the workbook unpacks to more than the limit of {} MiB", kMaxWorkbookBytes / kMebibyte),
                "save the sheet as CSV");
  }
  if (unzOpenCurrentFile(archive_.get()) != UNZ_OK) damaged_entry(entry);
}

void ZippedXml::for_each(const std::string& entry, std::initializer_list<std::string_view> elements,
                         const std::function<void(pugi::xml_node)>& take, std::string_view parent) {
  pugi::xml_document document;
  const auto parse = [&](std::string_view xml) {
    require_memory("reading the workbook", memory_.held + 8 * xml.size(), memory_.bytes, 32 * xml.size());
    PrefixRemover remover;
    constexpr unsigned kParsing = pugi::parse_default | pugi::parse_ws_pcdata;
    if (!document.load_buffer(xml.data(), xml.size(), kParsing, pugi::encoding_utf8) || !document.traverse(remover))
      damaged_entry(entry);
    take(document.document_element());
  };
  open(entry);
  TagScanner scanner(archive_.get(), entry);
  int depth = 0;
  int wanted_depth = -1;  // The depth at which the element being gathered began.
  for (std::string_view tag = scanner.next(); !tag.empty(); tag = scanner.next()) {
    const bool is_end = tag.starts_with("</");
    if (!is_end && wanted_depth < 0 && std::ranges::count(elements, local_name(tag)) > 0) wanted_depth = depth;
    if (!is_end && wanted_depth < 0 && local_name(tag) == parent)
      parse(std::string(tag.substr(0, tag.find_last_not_of("/>") + 1)) + "/>");
    if (!tag.ends_with("/>")) depth += is_end ? -1 : 1;
    if (depth < 0 || depth > kMaxXmlNesting) damaged_entry(entry);
    if (depth == wanted_depth) {
      parse(scanner.text);
      wanted_depth = -1;
    }
    if (wanted_depth < 0) scanner.text.clear();
  }
  if (unzCloseCurrentFile(archive_.get()) != UNZ_OK || depth != 0) damaged_entry(entry);  // Closing tests the CRC.
}

}  // namespace svmtool
