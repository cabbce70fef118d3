#include "label/http.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <system_error>

#include "svmtool/error.hpp"

namespace svmtool::label {

void serve_http(const HttpService& service) {
  namespace fs = std::filesystem;
  // In a build folder it lies beside the program.
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path beside = programs / SVMTOOL_HTTP_MODULE;
  const fs::path module = fs::exists(beside) ? beside : programs / SVMTOOL_MODULE_FOLDER / SVMTOOL_HTTP_MODULE;
  void* library = ::dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : ::dlsym(library, "svmtool_serve_http");
  if (entry == nullptr) {
    throw Error(fmt::format("cannot load the page's server: {}", ::dlerror()),
                "install svmtool whole, or put " SVMTOOL_HTTP_MODULE " beside it\nsvmtool suggest needs no server");
  }
  if (const int error = reinterpret_cast<decltype(&svmtool_serve_http)>(entry)(service); error != 0) {
    throw Error(fmt::format("cannot listen on port {}: {}", service.port, std::generic_category().message(error)),
                "choose another --port, or leave that out");
  }
}

}  // namespace svmtool::label
