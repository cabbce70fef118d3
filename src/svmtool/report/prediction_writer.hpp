#pragma once

#include <span>
#include <string>
#include <vector>

#include "svmtool/model/input_prediction.hpp"
#include "svmtool/report/table.hpp"

namespace svmtool {

/// Turns answers into lines, one at a time, so that they can be streamed.
class PredictionWriter {
 public:
  struct Options {
    Format format = Format::Table;  ///< Table, Csv, or Json for one object a line.
    std::size_t top = 0;            ///< How many of the likeliest classes to list.
    bool scores = false;
    Abstention abstention;
  };

  PredictionWriter(std::span<const std::string> classes, const Options& options);

  [[nodiscard]] std::string header() const;
  [[nodiscard]] std::string line(const Answer& answer) const;

 private:
  [[nodiscard]] std::string table_line(const Answer& answer) const;
  [[nodiscard]] std::string csv_row(const Answer& answer) const;
  [[nodiscard]] std::string json_line(const Answer& answer) const;
  [[nodiscard]] std::vector<std::string> csv_columns() const;
  [[nodiscard]] std::string table_columns(std::string_view label, std::string_view confidence,
                                          std::string_view novelty) const;
  [[nodiscard]] Indices top_classes(const Prediction& prediction) const;
  [[nodiscard]] std::string_view reason(const Prediction& prediction) const;

  std::span<const std::string> classes_;
  Options options_;
  std::size_t label_width_;
};

}  // namespace svmtool
