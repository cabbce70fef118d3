#pragma once

#include <string>
#include <vector>

#include "svmtool/dataset/dataset.hpp"
#include "svmtool/dataset/table_options.hpp"
#include "svmtool/io/input_file.hpp"

namespace svmtool {

/// Reads a .npy matrix with a row for each sample. `labelled` gives their labels, and may be empty unless they are
/// needed.
Dataset read_npy_table(const InputFile& file, std::vector<Sample> labelled, const TableOptions& options);

/// Reads the labels of such a matrix: a .npy vector, a table with a `label` column, or text with one on each line.
std::vector<Sample> read_labels_file(const InputFile& file);

}  // namespace svmtool
