#pragma once

#include <cstdint>
#include <map>
#include <string>

// Label rasters hold only numbers. A classes.csv in their folder, with the columns value and name, can name them.
namespace svmtool {

/// The number that `name` spells plainly, from 1 to 65535; or else 0.
std::uint16_t value_named(const std::string& name);

using ClassNames = std::map<int, std::string>;

/// Empty if the folder has no such file, or one with other columns. Errors name the file.
ClassNames read_class_names(const std::string& folder, const std::string& encoding);

/// Throws rather than replace a file that has other columns.
void write_class_names(const std::string& folder, const ClassNames& names, const std::string& encoding);

}  // namespace svmtool
