#pragma once

#include "svmtool/dataset/dataset.hpp"
#include "svmtool/dataset/table_options.hpp"
#include "svmtool/io/input_file.hpp"

// libsvm's sparse text: a line for each sample, as in "+1 3:0.5 7:-2 # comment".
namespace svmtool {

/// Whether the first lines of `file` have that form.
bool looks_like_libsvm(const InputFile& file);

/// Indices start at 1, or at 0 if that occurs. A `qid:` is the sample's group.
Dataset read_libsvm(const InputFile& file, const TableOptions& options);

}  // namespace svmtool
