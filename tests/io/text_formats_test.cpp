#include <gmock/gmock.h>

#include <filesystem>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "svmtool/base/random.hpp"
#include "svmtool/io/csv_reader.hpp"
#include "svmtool/io/csv_writer.hpp"
#include "svmtool/io/output_file.hpp"

namespace svmtool::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::array<std::string_view, 1> kLabelKey{"label"};

TEST(Csv, AnyNameSurvivesARoundTrip) {
  const std::vector<std::string> pieces{"a", " ", ",", ";", "\"", "'",    "\n",   "\r", "\t",
                                        "=", "-", "1", "@", "é",  "\xFF", "\x1B", "\\"};
  Random random(1);
  std::vector<std::string> names(2000);
  std::string text = "label,n\n";
  for (std::string& name : names) {
    for (std::size_t length = random.below(6); length > 0; --length) name += pieces[random.below(pieces.size())];
    text += csv_line(std::vector<std::string>{name, "0"});
  }
  ASSERT_TRUE(is_utf8(text));
  const TemporaryFolder folder;
  const InputFile file(folder.write("t.csv", text));
  CsvReader reader(file, kLabelKey);
  std::vector<std::string> cells;
  for (const std::string& name : names) {
    ASSERT_TRUE(reader.next(cells));
    ASSERT_EQ(undo_csv_guards(cells[0]), name);
  }
  EXPECT_FALSE(reader.next(cells));
}

TEST(Csv, FormulasAreGuardedButNumbersAreNot) {
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
  EXPECT_EQ(csv_cell("@home"), "'@home");
  EXPECT_EQ(csv_cell("-1"), "-1");
  EXPECT_EQ(csv_cell("+1"), "+1");
  EXPECT_EQ(undo_csv_guards("'tis"), "'tis");
}

TEST(LineReader, JoinsCharactersAndEndingsThatItsChunksCut) {
  std::string utf16 = "\xFF\xFE";
  for (int i = 0; i < 32766; ++i) utf16 += std::string{'a', 0};
  utf16 += std::string{'\x3D', '\xD8', 0, '\xDE', '\r', 0, '\n', 0, 'b', 0};
  const TemporaryFolder folder;
  for (const std::string& bytes : {utf16, "12345" + std::string(65526, 'a') + "😀\r\nb"}) {
    const InputFile file(folder.write("t.txt", bytes));
    LineReader reader(file);
    std::vector<std::string> ends;
    for (std::string line; reader.next(line);)
      ends.push_back(line.substr(line.size() - std::min<std::size_t>(line.size(), 5)));
    EXPECT_THAT(ends, ElementsAre("a😀", "b"));
  }
}

TEST(OutputFile, LeavesTheOldFileAndNoLitterUnlessCommitted) {
  const TemporaryFolder folder;
  const std::string path = folder.write("model", "old");
  {
    OutputFile file(path);
    file.write(std::string(3 << 20, 'x'));
    EXPECT_EQ(file_bytes(path), "old");
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  write_file(path, "new");
  EXPECT_EQ(file_bytes(path), "new");
  EXPECT_THAT(error_from([&] { write_file(folder / "absent/model", ""); }), HasSubstr("create its folder"));
}

}  // namespace
}  // namespace svmtool::test
