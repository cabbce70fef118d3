#include "io/output_file.hpp"

#include <fmt/format.h>

#include <atomic>
#include <deque>

#include "io/signatures.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStampAttribute = "user.svmtool.output";
constexpr std::size_t kMaxStampBytes = 64;

std::atomic<int> forcing = 0;

constexpr std::string_view kImageEndings =
    ".avif .bmp .gif .heic .heif .jpeg .jpg .pbm .pfm .pgm .png .pnm .ppm .tif .tiff .webp ";
constexpr std::string_view kModelEndings =
    ".ckpt .gguf .h5 .hdf5 .joblib .keras .mlmodel .onnx .ort .pb .pickle .pkl .pmml .pt .pth .rds .safetensors .skops "
    ".tflite ";
constexpr std::string_view kDataEndings =
    ".csv .dbf .doc .docx .features .geojson .gpkg .gz .html .json .jsonl .mat .md .npy .npz .ods .parquet .pdf .qml "
    ".shp .svg .tex .tsv .txt .xls .xlsx .xml .yaml .yml .zip ";

bool ends_in_one_of(const std::string& path, std::string_view endings) {
  const std::string ending = extension_of(path);
  return !ending.empty() && endings.find(ending + ' ') != std::string_view::npos;
}

[[noreturn]] void refuse_model_name(const std::string& path) {
  throw UsageError(fmt::format("the name {} promises a {} file, but a model is saved in svmtool's own format",
                               printable(path), extension_of(path)),
                   extension_of(path) == ".onnx"
                       ? "end the name with .model; svmtool export then makes an ONNX file of it"
                       : "end the name with .model");
}

std::string hidden_stamp_path(const fs::path& path) {
  std::error_code ignored;
  const fs::path file = fs::weakly_canonical(path, ignored);
  return file.parent_path() / ('.' + file.filename().string() + ".svmtool");
}

std::string stamp_for(const InputFile& file, const OutputType& type) {
  return fmt::format("{} {:016x}", type.name, file.hash());
}

/// Returns the stamp of a file, or "" if it has none.
std::string stored_stamp(const InputFile& file) {
  if (std::string stamp = file.attribute(kStampAttribute, kMaxStampBytes); !stamp.empty()) return stamp;
  const std::string hidden = hidden_stamp_path(file.path());
  std::error_code ignored;
  return fs::exists(hidden, ignored) ? InputFile(hidden).read_up_to(0, kMaxStampBytes) : "";
}

/// Some files have no signature of their own, and are recognised by the partner that was written with them. If only the
/// partner has a stamp, the two were not written together.
bool is_part_of_unstamped_pair(const InputFile& file, OutputKind kind) {
  fs::path other = file.path();
  if (kind == OutputKind::FigureNumbers) {
    const InputFile figure(other.replace_extension(".svg"));
    return stored_stamp(figure).empty() && output_type(OutputKind::Figure).has_signature(figure);
  }
  if (kind == OutputKind::Matrix) {
    const InputFile labels(labels_path_for(other));
    return stored_stamp(labels).empty() && have_matrix_signature(file, labels);
  }
  if (kind != OutputKind::MatrixLabels) return false;
  const InputFile matrix(other.replace_extension().replace_extension(".npy"));
  return stored_stamp(matrix).empty() && have_matrix_signature(matrix, file);
}

enum class Origin { Ours, Edited, Foreign };

Origin origin_of(const std::string& path, const OutputType& type) {
  try {
    const InputFile file(path);
    const std::string stamp = type.stamped ? stored_stamp(file) : "";
    if (!stamp.empty()) {
      if (stamp.substr(0, stamp.rfind(' ')) != type.name) return Origin::Foreign;
      return stamp == stamp_for(file, type) ? Origin::Ours : Origin::Edited;
    }
    const bool is_ours =
        type.has_signature != nullptr ? type.has_signature(file) : is_part_of_unstamped_pair(file, type.kind);
    return is_ours ? Origin::Ours : Origin::Foreign;
  } catch (const Error&) {
    return Origin::Foreign;  // The file or its partner cannot be read, so nothing shows that it is ours.
  }
}

/// Throws unless an output of `kind` may take the name `path`, given what is there now.
void require_replaceable(const std::string& path, OutputKind kind) {
  constexpr const char* kAdvice = "choose another name, or replace it with `force`";
  const OutputType& type = output_type(kind);
  if (kind == OutputKind::Model && ends_in_one_of(path, kModelEndings)) refuse_model_name(path);
  if (forcing > 0) return;
  std::error_code error;
  if (fs::file_size(path, error) == 0 || error) {
    if (kind == OutputKind::Model && names_a_format(path)) refuse_model_name(path);
    return;
  }
  const Origin origin = origin_of(path, type);
  if (origin == Origin::Edited)
    throw Error(fmt::format("will not replace {}: it has changed since svmtool wrote it", printable(path)), kAdvice);
  if (origin == Origin::Foreign) {
    throw Error(fmt::format("will not replace {}: it is not known as a {} from svmtool", printable(path), type.name),
                kAdvice);
  }
}

/// Stamps the finished file `working_name`, which is about to become `path`. Where the file system has no extended
/// attributes, a file without a signature gets its stamp in a hidden file beside `path`.
void stamp_output(const std::string& working_name, const std::string& path, OutputKind kind) {
  const OutputType& type = output_type(kind);
  if (!type.stamped) return;
  const InputFile file = naming_file(path, [&] { return InputFile(working_name); });
  const std::string stamp = stamp_for(file, type);
  if (file.set_attribute(kStampAttribute, stamp) || (type.has_signature != nullptr && type.has_signature(file))) {
    std::error_code ignored;
    fs::remove(hidden_stamp_path(path), ignored);
  } else {
    write_file(hidden_stamp_path(path), stamp);
  }
}

AtomicFile::Guard guard_for(const std::string& path, OutputKind kind) {
  return {
      [path, kind] { require_replaceable(path, kind); },
      [kind](const std::string& working_name, const std::string& target) { stamp_output(working_name, target, kind); }};
}

}  // namespace

OutputFile::OutputFile(const std::string& path, std::optional<OutputKind> kind)
    : AtomicFile(path, kind ? guard_for(path, *kind) : Guard()) {}

ForcedOutputs::ForcedOutputs() { ++forcing; }

ForcedOutputs::~ForcedOutputs() { --forcing; }

bool names_a_format(const std::string& path) {
  return ends_in_one_of(path, kImageEndings) || ends_in_one_of(path, kModelEndings) ||
         ends_in_one_of(path, kDataEndings);
}

std::string labels_path_for(const std::string& npy_path) {
  return fs::path(npy_path).replace_extension(".labels.csv").string();
}

void write_file(const std::string& path, std::string_view bytes, std::optional<OutputKind> kind) {
  OutputFile file(path, kind);
  file.write(bytes);
  file.commit();
}

void write_files(std::span<const Output> outputs) {
  std::deque<OutputFile> opened;
  std::vector<AtomicFile*> files;
  for (const Output& output : outputs) {
    files.push_back(&opened.emplace_back(output.path, output.kind));
    files.back()->write(output.bytes);
  }
  OutputFile::commit_together(files);
}

void check_not_an_input(const std::string& path, const std::string& input) {
  std::error_code ignored;
  // A shapefile is several files of one name.
  const bool is_part = extension_of(input) == ".shp" && ends_in_one_of(path, ".cpg .dbf .prj .shx ") &&
                       fs::equivalent(fs::path(path).replace_extension(fs::path(input).extension()), input, ignored);
  if (is_part || fs::equivalent(path, input, ignored)) cannot_write(path, "it is also an input", "choose another name");
}

void check_output_path(const std::string& path, std::span<const std::string> inputs, std::optional<OutputKind> kind) {
  // Every image in a folder of inputs is read. Only maps are images, and `map` passes over its own.
  const bool would_be_read = kind && kind != OutputKind::Map && ends_in_one_of(path, kImageEndings);
  for (const std::string& input : inputs)
    check_not_an_input(path, would_be_read && lies_in(path, input) ? path : input);
  if (!is_device_or_pipe(path)) const OutputFile trial(path, kind);
}

void prepare_output_folder(const std::string& path) { make_writable_folder(path); }

}  // namespace svmtool
