#pragma once

#include <string>
#include <string_view>

#include "io/cell.hpp"

// The values that workbooks store, as the cells that the same table has in CSV.
namespace svmtool {

/// A stored number without the noise of its binary form: 1.1000000000000001 is 1.1.
TableCell number_cell(std::string_view stored);

/// What a number format of Excel makes of a number.
enum class NumberStyle { Plain, Date, Time };

NumberStyle style_of_format(unsigned built_in_id);
NumberStyle style_of_format(std::string_view code);

/// A count of days, from 1900 or 1904, as "2024-03-01", "2024-03-01 12:30:00" or "12:30:00".
TableCell serial_date_cell(std::string_view stored, NumberStyle style, bool counts_from_1904);

/// A date, a time or a duration as text, made from ISO 8601: "2024-03-01T12:30:00", or the duration "PT12H30M00S".
TableCell iso_date_cell(std::string_view stored);

/// Decodes the _x000D_ by which Excel spells a character that XML cannot hold, and the _x005F_ of an underscore.
std::string without_excel_escapes(std::string_view text);

}  // namespace svmtool
