#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "platform/files.hpp"
#include "svmtool/resources.hpp"

namespace svmtool {

/// The XML files of a zip archive, which is how office documents are stored. They are unpacked as they are read, and
/// only one element at a time becomes a tree.
class ZippedXml {
 public:
  ZippedXml(const InputFile& file, FeatureBudget memory);

  [[nodiscard]] bool has(const std::string& entry) const;

  /// Calls `take` with each of the outermost `elements` of `entry`, and with each element named `parent` as it opens,
  /// without its children. Names lose their prefixes. Throws if the entry is missing, damaged or too large.
  void for_each(const std::string& entry, std::initializer_list<std::string_view> elements,
                const std::function<void(pugi::xml_node)>& take, std::string_view parent = {});

 private:
  void open(const std::string& entry);

  std::unique_ptr<void, int (*)(void*)> archive_;
  FeatureBudget memory_;
  std::size_t unpacked_ = 0;
};

}  // namespace svmtool
