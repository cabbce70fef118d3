#include "data/readers/readers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <system_error>

#include "base/limits.hpp"
#include "data/readers/sample_table.hpp"
#include "image/format.hpp"
#include "io/container.hpp"
#include "io/input_file.hpp"
#include "io/line_reader.hpp"
#include "io/npy.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

Form table_form(const TextFile& file, bool need_labels) {
  return SampleTable(file, need_labels).is_manifest() ? Form::Manifest : Form::Table;
}

}  // namespace

Form detect_form(const std::string& path, const std::string& encoding) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return Form::Folder;
  const InputFile file(path);
  if (has_image_signature(file.read_up_to(0, kSignatureBytes))) return Form::Image;
  if (kFeatureFile.matches(file)) return Form::Features;
  if (NpyReader::recognises(file)) return Form::Npy;
  if (looks_like_libsvm({file, encoding})) return Form::Libsvm;

  const std::string extension = extension_of(path);
  if (extension == ".features") return Form::Features;
  if (extension == ".npy") return Form::Npy;
  if (extension == ".libsvm" || extension == ".svm") return Form::Libsvm;
  if (extension == ".csv" || extension == ".tsv") return table_form({file, encoding}, /*need_labels=*/false);
  if (has_image_extension(path)) return Form::Image;
  try {
    return table_form({file, encoding}, /*need_labels=*/true);
  } catch (const Error& error) {
    if (!encoding.empty() && error.diagnosis().kind == Diagnosis::WrongEncoding) throw;
    return Form::Other;
  }
}

std::optional<std::string> feature_value_fault(double value) {
  if (std::abs(value) <= kMaxFeatureMagnitude) return std::nullopt;
  if (std::isnan(value)) return "the value is NaN (not a number)";
  if (std::isinf(value)) return "the value is infinite";
  return fmt::format("the value {} is beyond the limit of {:g}", value, kMaxFeatureMagnitude);
}

Dataset read_dataset(const std::string& path, const ReadOptions& options, Observer& observer) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    return options.need_labels ? list_class_folders(path, observer) : list_images(path, observer);
  }
  return naming_file(path, [&] {
    if (detect_form(path, options.encoding) != Form::Manifest)
      throw Error("neither a folder nor a table of paths", kExpectedLayout);
    return read_manifest(path, options, observer);
  });
}

}  // namespace svmtool
