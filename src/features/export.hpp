#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/output_file.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/observer.hpp"

// Feature vectors in the formats of other tools.
namespace svmtool {

/// Commits `matrix`, which is the .npy file at `npy_path`, together with the table of its rows' paths and labels.
void commit_with_labels(OutputFile& matrix, const std::string& npy_path, std::span<const Sample> samples);

/// libsvm's labels are numbers. Returns the names of `classes` if all are whole numbers, and else 1, 2, 3... with a
/// warning that says which number is which class.
std::vector<std::string> libsvm_labels(std::span<const std::string> classes, Observer& observer);

}  // namespace svmtool
