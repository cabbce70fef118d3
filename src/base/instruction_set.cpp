#include <hwy/targets.h>

#include <string_view>

#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/resources.hpp"

namespace svmtool {

void limit_instruction_set(std::string_view name) {
  if (name != "avx2" && name != "sse4")
    throw UsageError("the instruction set must be avx2 or sse4, not " + in_quotes(name));
  // Highway gives better sets lower bits.
  hwy::DisableTargets((name == "avx2" ? HWY_AVX2 : HWY_SSE4) - 1);
}

}  // namespace svmtool
