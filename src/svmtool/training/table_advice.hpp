#pragma once

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"

namespace svmtool {

/// Warns of what makes a table mislead: a column that drowns the others, one that counts the rows, and repeated rows.
/// Descriptors of images have none of these faults, and identical images are kept in one fold.
void warn_about_table(const Dataset& data, Observer& observer);

}  // namespace svmtool
