#pragma once

#include <string>
#include <string_view>

#include "data/readers/readers.hpp"
#include "fuzz/fuzz_input.hpp"
#include "support/files.hpp"

namespace svmtool::fuzz {

/// Reads `bytes` in each way that a table can be read, from a folder that has a few pictures to be named.
inline void parse_as_table(std::string_view bytes, const ReadOptions& options) {
  static const test::TemporaryFolder folder;
  static const std::string path = [] {
    for (const char* name : {"a.png", "train/1.png", "train/2.png", "test/1.png", "x/y/b c.jpg", "x/007.jpg"})
      static_cast<void>(folder.write(name, ""));
    return folder / "table";
  }();
  static_cast<void>(folder.write("table", bytes));
  try {
    detect_form(path, options);
    Account account(Observer::none());
    read_table(path, options, {}, account);
    read_labels_file(path, options, account);
  } catch (const Error&) {
    return;
  }
}

}  // namespace svmtool::fuzz
