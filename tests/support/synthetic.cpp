#include "support/synthetic.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace svmtool::test {

void for_each_instruction_set(const std::function<void()>& check) {
  ASSERT_FALSE(hwy::SupportedAndGeneratedTargets().empty());
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace svmtool::test
