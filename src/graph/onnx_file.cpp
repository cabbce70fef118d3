#include "graph/onnx_file.hpp"

#include "platform/library.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

const Library& onnx_module() {
  static const Library library(module_path("svmtool-onnx.so"), "cannot load the writer of ONNX files: {}",
                               "install svmtool whole, with the package libonnx1");
  return library;
}

}  // namespace

std::string encode_onnx(const Graph& graph) {
  std::string bytes;
  if (SVMTOOL_FUNCTION(onnx_module(), svmtool_encode_onnx)(graph, std::string(release()).c_str(), bytes)) return bytes;
  throw Error("the ONNX library refuses the model: " + bytes);
}

}  // namespace svmtool
