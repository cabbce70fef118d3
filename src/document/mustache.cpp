#include <fmt/format.h>

#include <cstdint>
#include <kainjow/mustache.hpp>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "document/mustache.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace mustache = kainjow::mustache;

/// The library escapes & < > " and ', but passes on stray bytes, control characters, U+FFFE and U+FFFF. Any one of
/// those would make an SVG file ill-formed.
std::string escape_markup(const std::string& bytes) { return mustache::html_escape(printable(bytes)); }

mustache::data mustache_data(const View& value) {
  if (value.is_object()) {
    mustache::data object;
    for (const auto& member : value.items()) object[member.key()] = mustache_data(member.value());
    return object;
  }
  if (value.is_array()) {
    mustache::data list(mustache::data::type::list);
    for (const View& element : value) list.push_back(mustache_data(element));
    return list;
  }
  if (value.is_number_float()) return fmt::format("{:.1f}", value.get<double>());
  if (value.is_number()) return std::to_string(value.get<std::int64_t>());
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_null() || value.get_ref<const std::string&>().empty()) return false;
  return value.get_ref<const std::string&>();
}

}  // namespace

std::string fill_template(const std::string& name, const View& view) {
  mustache::data context = mustache_data(view);
  for (const auto& [file, text] : template_files()) context.set(file, text);
  mustache::mustache compiled(template_files().at(name));
  compiled.set_custom_escape(escape_markup);
  std::string filled = compiled.render(context);
  if (!compiled.is_valid()) throw std::logic_error(fmt::format("template {}: {}", name, compiled.error_message()));
  return filled;
}

}  // namespace svmtool
