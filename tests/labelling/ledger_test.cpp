#include <gmock/gmock.h>

#include "labelling/ledger.hpp"
#include "support/files.hpp"

namespace svmtool::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

class LedgerTest : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const std::string& name : names) folder.write(name, name);
  }
  void label(Ledger& ledger, const std::string& name, const std::string& given) {
    ledger.change([&](Marks& marks) { marks.labels[name] = given; }, Observer::none());
  }

  TemporaryFolder folder;
  LabellingOptions options{folder.path()};
  ImageNames names{"a.png", "b.png"};
};

TEST_F(LedgerTest, ChangesALabelAndLeavesTheRestOfTheSheetAsItWas) {
  folder.write("labels.csv", "path;label;note\r\na.png;cat;blurred\r\ngone.png;dog;\r\n");
  Ledger ledger(options, names);
  label(ledger, "a.png", "fox");
  EXPECT_EQ(file_bytes(folder / "labels.csv"), "path;label;note\r\na.png;fox;blurred\r\ngone.png;dog;\r\n");
}

TEST_F(LedgerTest, StartsEachChangeFromWhatAnotherWriterLeft) {
  Ledger one(options, names);
  Ledger other(options, names);
  other.refresh(Observer::none());
  label(one, "a.png", "cat");
  label(other, "b.png", "dog");
  EXPECT_TRUE(one.refresh(Observer::none()));
  EXPECT_THAT(one.marks().labels, ElementsAre(Pair("a.png", "cat"), Pair("b.png", "dog")));
}

TEST_F(LedgerTest, KeepsALabelThatAnOlderCopyOfTheSheetUndid) {
  Ledger ledger(options, names);
  label(ledger, "a.png", "cat");
  const std::string older = file_bytes(folder / "labels.csv");
  label(ledger, "b.png", "dog");
  folder.write("labels.csv", older);
  ledger.refresh(Observer::none());
  EXPECT_THAT(ledger.marks().vanished, ElementsAre(Pair("b.png", "dog")));
}

}  // namespace

}  // namespace svmtool::test
