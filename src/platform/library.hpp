#pragma once

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <filesystem>
#include <string>

#include "svmtool/error.hpp"

/// The function `name` of a Library, with the type that the library's header declares. It is looked up once:
/// SVMTOOL_FUNCTION(gdal(), GDALClose)(dataset).
#define SVMTOOL_FUNCTION(library, name)                                                        \
  ([] {                                                                                        \
    static const auto function = reinterpret_cast<decltype(&(name))>((library).symbol(#name)); \
    return function;                                                                           \
  }())

namespace svmtool {

/// A shared library that is not linked, because it would slow every start or cannot be shipped. Keep it in a static
/// variable of a function, so that it is loaded on first need. It is never unloaded. The class is all inline, since
/// apps/ use it too, and may link only the API.
class Library {
 public:
  /// Lazy binding loads a large library faster, but cannot tell that it lacks a symbol.
  enum Binding { Now = RTLD_NOW, Lazy = RTLD_LAZY };

  /// `cause` and `advice` make the Error if the library cannot be used. {} in `cause` stands for the system's reason.
  Library(const std::string& file, const char* cause, const char* advice, Binding binding = Now)
      : handle_(::dlopen(file.c_str(), binding | RTLD_LOCAL)), reason_(last_reason()), cause_(cause), advice_(advice) {}

  [[nodiscard]] bool is_loaded() const { return handle_ != nullptr; }

  /// Throws if the library or the symbol is missing.
  [[nodiscard]] void* symbol(const char* name) const {
    if (void* found = is_loaded() ? ::dlsym(handle_, name) : nullptr) return found;
    throw Error(fmt::format(fmt::runtime(cause_), is_loaded() ? last_reason() : reason_), advice_);
  }

 private:
  static std::string last_reason() {
    const char* reason = ::dlerror();
    return reason == nullptr ? "" : reason;
  }

  void* handle_;
  std::string reason_;
  const char* cause_;
  const char* advice_;
};

/// The path of one of our own modules. It lies beside the program in a build folder, in a folder of its own once it is
/// installed, and with the command in the Python package.
inline std::string module_path(const std::string& name) {
  namespace fs = std::filesystem;
  static const char here = 0;
  Dl_info object{};
  link_map* loaded = nullptr;
  ::dladdr1(&here, &object, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP);
  const bool is_program = loaded == nullptr || *loaded->l_name == '\0';
  std::error_code ignored;
  const fs::path own = fs::canonical(is_program ? "/proc/self/exe" : loaded->l_name, ignored).parent_path();
  for (const char* folder : {".", "svmtool", "../svmtool_command"}) {
    if (fs::is_regular_file(own / folder / name, ignored)) return own / folder / name;
  }
  return own / SVMTOOL_MODULE_FOLDER / name;
}

}  // namespace svmtool
