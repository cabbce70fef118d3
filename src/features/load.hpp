#pragma once

#include <string>
#include <vector>

#include "data/readers/readers.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/features.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// The vectors of a table, libsvm text, .npy or .features file, as they stand. Errors leave out the file's name.
/// `labelled` are the samples of a .npy matrix, if they are known.
Features read_vectors(const std::string& path, Form form, const ReadOptions& options, Observer& observer,
                      std::vector<Sample> labelled = {});

}  // namespace svmtool
