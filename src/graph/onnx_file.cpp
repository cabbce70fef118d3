#include "graph/onnx_file.hpp"

#include "platform/library.hpp"
#include "svmtool/error.hpp"

namespace svmtool {

std::string encode_onnx(const Graph& graph) {
  static const Library writer(module_path("svmtool-onnx.so"), "cannot load the writer of ONNX files: {}",
                              "install svmtool whole, with the package libonnx1");
  std::string bytes;
  if (SVMTOOL_FUNCTION(writer, svmtool_encode_onnx)(graph, std::string(release()).c_str(), bytes)) return bytes;
  throw Error("the ONNX library refuses the model: " + bytes);
}

}  // namespace svmtool
