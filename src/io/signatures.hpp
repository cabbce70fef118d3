#pragma once

#include <string>
#include <string_view>

#include "platform/files.hpp"
#include "svmtool/output.hpp"

// What in a file's content shows that we wrote it. Users keep outputs for years, so when a format changes, its
// signature must go on matching the older files. tests/cli/test_safe_outputs.py holds each writer to its signature.
namespace svmtool {

struct OutputType {
  OutputKind kind;
  std::string_view name;                    ///< For messages, and part of the stamp.
  bool (*has_signature)(const InputFile&);  ///< Null for a format that has none.
  /// False where the signature is proof enough, or where other programs rewrite the file unasked.
  bool stamped = true;
};

const OutputType& output_type(OutputKind kind);

/// Whether `matrix` has exactly our header, and `labels` exactly our columns, with a line for each of its rows.
bool have_matrix_signature(const InputFile& matrix, const InputFile& labels);

/// Gives the bytes of a PNG file the signature of a map: a text chunk that names svmtool as its software.
std::string with_map_signature(std::string png);

}  // namespace svmtool
