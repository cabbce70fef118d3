#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/labels.hpp"
#include "data/readers/readers.hpp"
#include "data/targets.hpp"
#include "io/line_reader.hpp"
#include "platform/files.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

struct Entry {
  std::size_t index;
  float value;
};

/// The words of one line, without its comment.
class Words {
 public:
  Words(std::string_view line, std::size_t number) : line_(line.substr(0, line.find('#'))), number_(number) {}

  /// Empty after the last word.
  std::string_view next() {
    start_ = std::min(line_.find_first_not_of(" \t", end_), line_.size());
    end_ = std::min(line_.find_first_of(" \t", start_), line_.size());
    return line_.substr(start_, end_ - start_);
  }

  [[noreturn]] void fail(const std::string& cause, const char* advice = "a line should read: 1 3:0.5 7:-2") const {
    throw Error(fmt::format("line {}, column {}: {}", number_, start_ + 1, cause), advice);
  }

 private:
  std::string_view line_;
  std::size_t number_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
};

bool looks_like_entry(std::string_view word) {
  const std::size_t colon = word.find_first_not_of("0123456789");
  return word.starts_with("qid:") || (colon > 0 && colon != std::string_view::npos && word[colon] == ':');
}

Entry parse_entry(std::string_view word, const Words& words) {
  if (!looks_like_entry(word)) words.fail(in_quotes(word) + " is not of the form index:value");
  const std::size_t colon = word.find(':');
  std::size_t index = 0;
  if (std::from_chars(word.data(), word.data() + colon, index).ec != std::errc() || index > kMaxDimensions) {
    words.fail(fmt::format("the index {} is over the limit of {} dimensions",
                           word.substr(0, std::min<std::size_t>(colon, 30)), kMaxDimensions),
               "number the features without gaps, or hash them into fewer");
  }
  const std::optional<double> value = parse_number(word.substr(colon + 1));
  if (!value) words.fail(in_quotes(word.substr(colon + 1)) + " is not a number");
  if (const auto fault = feature_value_fault(*value)) words.fail(*fault, "correct it, or remove the line");
  return {index, static_cast<float>(*value)};
}

std::string parse_label(std::string_view word, const Words& words) {
  if (word.find(',') != std::string_view::npos)
    words.fail(in_quotes(word) + " is not a single label", "for several labels, use `task` multi-label");
  if (word.find(':') != std::string_view::npos) words.fail(in_quotes(word) + " is not a single label");
  if (!std::isfinite(parse_number(word).value_or(0))) words.fail("the label is not a finite number");
  return numeric_class_name(word);
}

/// Several labels are joined by commas, as in "1,3 2:0.5".
Target parse_target(std::string_view word, const Words& words, const ReadOptions& options) {
  if (options.targets != TargetKind::Set && (options.need_labels || word.find(',') == std::string_view::npos)) {
    std::string label = parse_label(word, words);
    if (options.targets != TargetKind::Number) return label;
    const std::optional<double> value = parse_number(word);
    if (!value) words.fail(in_quotes(word) + " is not a number");
    return *value;
  }
  LabelSet labels = split_labels(word, ",");
  for (std::string& label : labels) label = parse_label(label, words);
  return labels;
}

/// Calls `take(sample, entries)` for each line that is not empty. The entries ascend.
template <class Take>
void for_each_sample(LineReader& lines, const ReadOptions& options, const Take& take) {
  std::vector<Entry> entries;
  for (std::string line; lines.next(line);) {
    Words words(line, lines.number());
    std::string_view word = words.next();
    if (word.empty()) continue;
    Sample sample;
    if (!looks_like_entry(word)) {
      sample.target = parse_target(word, words, options);
      word = words.next();
    } else if (options.targets == TargetKind::Set) {
      sample.target = LabelSet();
    } else if (options.need_labels) {
      words.fail("the line has no label");
    }
    for (entries.clear(); !word.empty() && entries.size() <= kMaxDimensions + 1; word = words.next()) {
      if (word.starts_with("qid:")) {
        sample.group = word.substr(4);
      } else {
        entries.push_back(parse_entry(word, words));
      }
    }
    std::ranges::sort(entries, {}, &Entry::index);
    const auto twice = std::ranges::adjacent_find(entries, {}, &Entry::index);
    if (twice != entries.end()) words.fail(fmt::format("the index {} occurs twice", twice->index));
    take(sample, entries);
  }
}

/// scikit-learn says in its opening comment where the indices start, if it writes one.
std::optional<std::size_t> declared_first_index(const TextFile& file) {
  LineReader lines(file);
  for (std::string line; lines.next(line) && (line.starts_with('#') || trim(line).empty());) {
    if (line.find("indices are zero-based") != std::string::npos) return 0;
    if (line.find("indices are one-based") != std::string::npos) return 1;
  }
  return std::nullopt;
}

}  // namespace

bool suits_sparse(std::size_t rows, std::size_t dimensions, std::size_t values) {
  return dimensions > 2048 && 16 * values < rows * dimensions;
}

bool looks_like_libsvm(const TextFile& file) {
  constexpr std::size_t kEnough = 3;
  constexpr std::size_t kMaxLines = 1000;
  std::size_t with_entries = 0;
  try {
    LineReader lines(file);
    for (std::string line; with_entries < kEnough && lines.number() < kMaxLines && lines.next(line);) {
      Words words(line, lines.number());
      const std::string_view first = words.next();
      const std::string_view second = words.next();
      const bool is_label_set = first.find_first_not_of("0123456789,") == std::string_view::npos;
      if (!is_label_set && first.find_first_of(",;\"") != std::string_view::npos) break;
      if (looks_like_entry(second.empty() ? first : second)) {
        ++with_entries;
      } else if (!second.empty() || !(first.empty() || parse_number(first))) {
        break;
      }
    }
    // One such line before something else is a table's title, like "Exported 12:30".
    std::string rest;
    return with_entries >= 2 || (with_entries == 1 && !lines.next(rest));
  } catch (const UsageError&) {
    throw;
  } catch (const Error&) {
    return with_entries > 0;
  }
}

VectorTable read_libsvm(const std::string& path, const ReadOptions& options, const Expected& expected,
                        Observer& observer) {
  const InputFile file(path);
  LineReader first_pass({file, options.encoding});
  LineReader second_pass({file, options.encoding});
  // The first pass finds the shape, so that nothing is allocated for a file that must be refused.
  std::size_t rows = 0;
  std::size_t values = 0;
  const std::optional<std::size_t> declared = declared_first_index({file, options.encoding});
  std::size_t first = declared.value_or(1);
  std::size_t end = 0;
  ClassLimit class_limit;
  for_each_sample(first_pass, options, [&](const Sample& sample, const std::vector<Entry>& entries) {
    throw_if_cancelled(observer);
    ++rows;
    if (options.need_labels) class_limit.add(sample.label());
    values += entries.size();
    if (entries.empty()) return;
    first = std::min(first, entries.front().index);
    end = std::max(end, entries.back().index + 1);
  });
  if (rows == 0) throw Error("the file has no samples");
  if (declared == 1 && first == 0) throw Error("its comment says that the indices are one-based, but 0 occurs");
  // Where the first index is certain, a file narrower than the model has left out its last columns as zeros.
  const std::size_t least = (declared || first == 0) && !expected.first_index ? expected.dimensions : 0;
  const std::size_t dimensions = std::max(std::max(end, first + 1) - first, least);
  if (dimensions > kMaxDimensions)
    throw Error(fmt::format("there are over the limit of {} dimensions", kMaxDimensions));
  const bool sparse = suits_sparse(rows, dimensions, values);
  options.memory.require({rows, dimensions, class_limit.count(), sparse ? 8 * values : 4 * rows * dimensions});

  VectorTable data{.vectors = sparse ? Vectors::sparse(dimensions) : Vectors(rows, dimensions), .first_index = first};
  // Where the file declares its first index, its columns match the model's by position.
  const bool is_alike = declared == 1 || (declared == 0 && dimensions == expected.dimensions);
  if (is_alike && expected.first_index) data.first_index = expected.first_index;
  data.vectors.resize_rows(0);  // The capacity stays.
  for_each_sample(second_pass, options, [&](const Sample& sample, const std::vector<Entry>& entries) {
    throw_if_cancelled(observer);
    data.vectors.resize_rows(data.samples.size() + 1);
    for (const Entry& entry : entries) {
      if (data.samples.size() >= rows || entry.index - first >= dimensions) throw Error("the file changed while read");
      data.vectors.put(entry.index - first, entry.value);
    }
    data.samples.push_back(sample);
  });
  if (data.samples.size() != rows) throw Error("the file changed while read");
  return data;
}

}  // namespace svmtool
