#include "svmtool/dataset/form.hpp"

#include <filesystem>

#include "svmtool/dataset/feature_file.hpp"
#include "svmtool/dataset/libsvm_text.hpp"
#include "svmtool/dataset/sample_table.hpp"
#include "svmtool/image/format.hpp"
#include "svmtool/io/npy.hpp"

namespace svmtool {
namespace {

Form table_form(const InputFile& file, bool need_labels) {
  return SampleTable(file, need_labels).is_manifest() ? Form::Manifest : Form::Table;
}

}  // namespace

Form detect_form(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return Form::Folder;
  const InputFile file(path);
  if (has_image_signature(file.read_up_to(0, kSignatureBytes))) return Form::Image;
  if (kFeatureFile.matches(file)) return Form::Features;
  if (NpyReader::recognises(file)) return Form::Npy;
  if (looks_like_libsvm(file)) return Form::Libsvm;

  const std::string extension = extension_of(path);
  if (extension == ".features") return Form::Features;
  if (extension == ".npy") return Form::Npy;
  if (extension == ".libsvm" || extension == ".svm") return Form::Libsvm;
  if (extension == ".csv" || extension == ".tsv") return table_form(file, /*need_labels=*/false);
  if (has_image_extension(path)) return Form::Image;
  try {
    return table_form(file, /*need_labels=*/true);
  } catch (const Error&) {
    return Form::Other;
  }
}

}  // namespace svmtool
