#include "watch/journal.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/hash.hpp"
#include "svmtool/output.hpp"

namespace svmtool {
namespace {

std::string entry_for(const std::string& name, const AnsweredFile& file) {
  return fmt::format("{} {} {}\n", hash_bytes(name), file.content, file.version);
}

}  // namespace

Journal::Journal(const std::string& rows) {
  std::error_code gone;
  const std::filesystem::path real = std::filesystem::canonical(rows, gone);
  if (gone) return;
  path_ = real.parent_path() / ('.' + real.filename().string() + ".svmtool-watch");
  std::ifstream lines(path_);
  std::uint64_t name = 0;
  for (AnsweredFile file; lines >> name >> file.content >> file.version;) earlier_[name] = file;
}

const AnsweredFile* Journal::find(const std::string& name) const {
  const auto found = earlier_.find(hash_bytes(name));
  return found == earlier_.end() ? nullptr : &found->second;
}

void Journal::restart(const std::map<std::string, AnsweredFile>& entries) {
  earlier_.clear();
  if (path_.empty()) return;
  std::string lines;
  for (const auto& [name, file] : entries) lines += entry_for(name, file);
  try {
    write_file(path_, lines);
    file_.open(path_, std::ios::app);
  } catch (const Error&) {
    path_.clear();  // The times of the files will have to tell.
  }
}

void Journal::add(const std::string& name, const AnsweredFile& file) { file_ << entry_for(name, file) << std::flush; }

}  // namespace svmtool
