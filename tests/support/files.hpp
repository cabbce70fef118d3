#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace svmtool::test {

/// A fresh folder that is removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] std::string path() const { return path_.string(); }
  std::string operator/(std::string_view name) const { return (path_ / name).string(); }

  /// Writes a file, and the folders that lead to it. Returns its path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string file_bytes(const std::filesystem::path& path);

/// A path in the project's source tree.
std::string source_path(std::string_view name);

/// A path under $SVMTOOL_DATASETS, or "" if that is not set.
std::string dataset_path(std::string_view name);

}  // namespace svmtool::test

#define SKIP_WITHOUT_DATASETS() \
  if (::svmtool::test::dataset_path("").empty()) GTEST_SKIP() << "SVMTOOL_DATASETS is not set"
