#pragma once

#include <map>
#include <string>

#include "data/readers/roles.hpp"
#include "data/readers/sample_table.hpp"
#include "labelling/sheet_file.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// Settles which column of `table` names the `images`, and returns the name that each of its cells stands for: that
/// of an image, or of one that may come back. A cell that names a file outside the folder stands for none.
///
/// A path may start at the sheet's folder, as ours do; at the images' folder; or at the working folder, as those that
/// `suggest` prints do. If most are none of these and it `may_search`, they are looked up as in any other label sheet.
std::map<std::string, std::string> find_image_names(SampleTable& table, Roles& roles, const SheetPaths& paths,
                                                    const ImageNames& images, bool may_search, Observer& observer);

}  // namespace svmtool
