#pragma once

#include <string>
#include <vector>

#include "svmtool/audit/fixed_kernel.hpp"
#include "svmtool/base/observer.hpp"

namespace svmtool {

/// The files that `write_gram_file` makes for `path`: a .npy matrix has a table of labels beside it.
std::vector<std::string> gram_file_paths(const std::string& path);

/// Writes the kernel between each of `rows`, which are the weighted features of `data`, and each sample of `training`,
/// on which `fixed` was fitted. Only a band of the matrix is in memory at a time.
///
/// A name that ends in .npy gets single-precision values. Any other gets the text that `svm-train -t 4` reads:
///
///     <label> 0:<row, from 1> 1:<K(x, x1)> 2:<K(x, x2)> ...
void write_gram_file(const std::string& path, const FixedKernel& fixed, const Dataset& training, const Dataset& data,
                     MatrixView<const float> rows, Observer& observer);

}  // namespace svmtool
