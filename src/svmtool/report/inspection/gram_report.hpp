#pragma once

#include <optional>
#include <string>
#include <vector>

#include "svmtool/audit/fixed_kernel.hpp"

namespace svmtool {

/// Everything that is said about one Gram matrix.
struct GramReport {
  const Dataset& data;
  const FixedKernel& fixed;
  std::optional<KernelCheck> check;
  std::vector<std::string> written;  ///< The names of the files.
};

std::string gram_text(const GramReport& report);

std::string gram_json(const GramReport& report);

}  // namespace svmtool
