#pragma once

#include <array>
#include <string>

#include "data/readers/sample_table.hpp"
#include "io/table_reader.hpp"

namespace svmtool {

/// Reads the numbers of one table. The comma in "1,234" may mark thousands or decimals, and the other numbers decide.
class NumberReader {
 public:
  enum Role { Features, Targets };

  /// Starts from the cells that `table` has surveyed in `columns`. `rows` says where a faulty cell is.
  NumberReader(const TableReader& rows, Role role, const SampleTable& table, const Indices& columns);

  /// Throws, naming its place, unless the cell holds a number within the limit.
  double read(const TableCell& cell, std::size_t column);

  /// Throws if a cell is still in doubt, or if later ones have shown that it was misread.
  void finish() const;

 private:
  /// What is known of the point, or of the comma.
  struct Mark {
    bool is_decimal = false;
    bool groups = false;
    std::string first_doubt{};
    bool was_read_as_grouping = false;
  };

  void learn(const LocalisedNumber& number);

  const TableReader& rows_;
  Role role_;
  std::array<Mark, 2> marks_{};  ///< The point, and the comma.
  bool saw_hundreds_ = false;
};

}  // namespace svmtool
