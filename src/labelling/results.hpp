#pragma once

#include <map>
#include <string>

#include "labelling/sheet_file.hpp"
#include "svmtool/features.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// Trains on `labels` as `train` does, within `memory`, and writes that model. Then it writes a sheet of all the
/// images, which says of each label whether a person or the model gave it. `rows` has each name's row in `data`.
SavedLabelling save_results(const LabellingOptions& options, const Features& data,
                            const std::map<std::string, std::size_t>& rows, const LabelsByName& labels,
                            std::size_t memory, Observer& observer);

}  // namespace svmtool
