#include <gmock/gmock.h>

#include <atomic>
#include <limits>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "base/tokens.hpp"
#include "platform/system.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/resources.hpp"

namespace svmtool::test {
namespace {

TEST(Text, SpellsOutStrayBytesAndControlCharacters) {
  EXPECT_EQ(as_utf8("caf\xE9 \xC3\xA9\n"), "caf\\xE9 \xC3\xA9\n");
  EXPECT_EQ(printable("\x1B[31m\xC2\x9B\n"), "\\x1B[31m\\xC2\\x9B\\x0A");
  for (const char* bad : {"\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) EXPECT_FALSE(is_utf8(bad));
  EXPECT_TRUE(is_utf8("\xF0\x9F\x90\x88"));
}

TEST(Text, ParsesOnlyWholeDecimalNumbers) {
  EXPECT_EQ(parse_number("+1.5e2"), 150);
  EXPECT_EQ(parse_number("010"), 10);
  for (const char* bad : {"", "1x", "0x10", "+-1", "1,5", " 1"}) EXPECT_FALSE(parse_number(bad)) << bad;
}

TEST(Text, OrdersDigitsByValue) {
  EXPECT_TRUE(natural_less("shot2.jpg", "shot10.jpg"));
  EXPECT_TRUE(natural_less("shot002", "shot10"));
  EXPECT_FALSE(natural_less("b1", "a2"));
}

TEST(Statistics, MatchesValuesWorkedByHand) {
  const auto summary = mean_and_deviation(std::vector<double>{1, 3, 5});
  EXPECT_DOUBLE_EQ(summary.first, 3);
  EXPECT_DOUBLE_EQ(summary.second, 2);
  EXPECT_DOUBLE_EQ(median_nonzero_root({0, 0, 0, 1, 4, 16, 100}), 3);
  EXPECT_DOUBLE_EQ(median_nonzero_root({0}), 0);
}

TEST(Hash, PiecesHashLikeTheWhole) {
  Hasher hasher;
  hasher.add("support ");
  hasher.add("vector");
  EXPECT_EQ(hasher.value(), hash_bytes("support vector"));
}

TEST(Parallel, VisitsEveryIndexOnceInNestedLoops) {
  std::vector<std::atomic<int>> visits(1000);
  with_threads(8, [&] {
    parallel_chunks(visits.size(), 64, [&](std::size_t first, std::size_t size) {
      parallel_for(size, [&](std::size_t i) { ++visits[first + i]; });
    });
  });
  for (const auto& count : visits) EXPECT_EQ(count, 1);
}

TEST(Parallel, RethrowsTheFailureOfTheLowestIndex) {
  const auto fail_from_seven = [](std::size_t i) {
    if (i >= 7) throw Error(std::to_string(i));
  };
  EXPECT_EQ(error_from([&] { with_threads(8, [&] { parallel_for(100, fail_from_seven); }); }), "7\n");
}

TEST(Memory, FindsTheTightestLimitAmongAControlGroupsAncestors) {
  const TemporaryFolder root;
  root.write("jobs/memory.max", "1000\n");
  root.write("jobs/7/memory.max", "max\n");
  root.write("memory/old/memory.limit_in_bytes", "500\n");
  EXPECT_EQ(ControlGroup(root.path(), "0::/jobs/7\n").memory(), 1000);
  EXPECT_EQ(ControlGroup(root.path(), "3:cpu:/jobs\n2:memory:/old\n").memory(), 500);
  EXPECT_EQ(ControlGroup(root.path(), "0::/\n").memory(), std::numeric_limits<std::size_t>::max());
}

TEST(ControlGroup, TheTightestQuotaIsRoundedUpToCores) {
  const TemporaryFolder root;
  static_cast<void>(root.write("jobs/cpu.max", "250000 100000\n"));
  static_cast<void>(root.write("jobs/7/cpu.max", "max 100000\n"));
  static_cast<void>(root.write("cpu/old/cpu.cfs_quota_us", "50000\n"));
  static_cast<void>(root.write("cpu/old/cpu.cfs_period_us", "100000\n"));
  static_cast<void>(root.write("cpu/cpu.cfs_quota_us", "-1\n"));
  static_cast<void>(root.write("cpu/cpu.cfs_period_us", "100000\n"));
  EXPECT_EQ(ControlGroup(root.path(), "0::/jobs/7\n").cores(), 3);
  EXPECT_EQ(ControlGroup(root.path(), "3:cpu,cpuacct:/old\n").cores(), 1);
  EXPECT_EQ(ControlGroup(root.path(), "3:cpu:/\n2:cpuset:/old\n").cores(), std::numeric_limits<std::size_t>::max());
}

TEST(Memory, SaysHowMuchIsNeeded) {
  const auto found = diagnosis_from([] { require_memory("this", 1536 * kMebibyte, kMebibyte); });
  ASSERT_TRUE(found);
  EXPECT_EQ(found->kind, Diagnosis::OverBudget);
  EXPECT_EQ(found->value, "1.5G");
}

TEST(Excerpt, CutsNoCharacterInTwo) {
  EXPECT_EQ(excerpt("aé€", 6), "aé€");
  EXPECT_EQ(excerpt("aé€", 5), "aé...");
  EXPECT_EQ(excerpt("aé€", 2), "a...");
}

}  // namespace
}  // namespace svmtool::test
