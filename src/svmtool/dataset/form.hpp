#pragma once

#include <string>

namespace svmtool {

/// The kinds of thing that a path may name.
enum class Form { Folder, Image, Manifest, Table, Libsvm, Npy, Features, Other };

/// Judges by content first, and by extension second. Throws an Error, without the name, if `path` cannot be opened.
Form detect_form(const std::string& path);

}  // namespace svmtool
