#pragma once

#include <string>

#include "graph/graph.hpp"

// The ONNX library and Protocol Buffers would slow every start of the program. So they are wrapped in a module of
// their own, onnx_module/, which is loaded on first need.
namespace svmtool {

/// The bytes of an ONNX file that has passed the library's checker. Throws if the module cannot be loaded.
std::string encode_onnx(const Graph& graph);

}  // namespace svmtool

/// What the module exports. If it returns false, `bytes` has the checker's complaint.
extern "C" __attribute__((visibility("default"))) bool svmtool_encode_onnx(const svmtool::Graph& graph,
                                                                           const char* release, std::string& bytes);
