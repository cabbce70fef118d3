#include "io/signatures.hpp"

#include <algorithm>
#include <array>

#include "io/container.hpp"
#include "io/npy.hpp"

namespace svmtool {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kHeadBytes = 4096;
constexpr std::size_t kScanBytes = std::size_t{1} << 20U;

/// The size of a PNG's own signature and its header chunk.
constexpr std::size_t kPngHeaderBytes = 33;
/// A PNG chunk: its length, type, text and checksum.
constexpr std::string_view kSoftwareChunk = "\0\0\0\x10tEXtSoftware\0svmtool\xD5\xE0\xCF\x45"sv;

bool head_starts_with(const InputFile& file, std::string_view text) { return file.read_up_to(0, text.size()) == text; }

bool head_has(const InputFile& file, std::string_view text, std::size_t bytes = kHeadBytes) {
  return file.read_up_to(0, bytes).find(text) != std::string::npos;
}

std::size_t count_line_ends(const InputFile& file) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < file.size(); at += kScanBytes)
    count += std::ranges::count(file.read_up_to(at, kScanBytes), '\n');
  return count;
}

bool has_model_signature(const InputFile& file) { return kModelFile.matches(file); }

bool has_features_signature(const InputFile& file) { return kFeatureFile.matches(file); }

bool has_feature_table_signature(const InputFile& file) {
  std::string head = file.read_up_to(0, kHeadBytes);
  std::ranges::replace(head, '\t', ',');
  return head.starts_with("path,label,f0,f1") || head.starts_with("path,label,group,f0,f1");
}

/// The first line is a label, the row's number as `0:1`, and then the columns from 1.
bool has_kernel_matrix_signature(const InputFile& file) {
  const std::string head = file.read_up_to(0, kHeadBytes);
  const std::size_t space = head.find(' ');
  return space < head.find('\n') && head.substr(space).starts_with(" 0:1 1:");
}

bool has_report_signature(const InputFile& file) {
  return head_starts_with(file, "<!DOCTYPE html>\n") && head_has(file, " · svmtool</title>", kScanBytes);
}

bool has_figure_signature(const InputFile& file) {
  return head_starts_with(file, R"(<svg xmlns="http://www.w3.org/2000/svg" )") &&
         (head_has(file, R"(font-size="12" fill="#1b2430" aria-label=)") ||
          head_has(file, "<title>Decision boundaries</title>"));
}

bool has_map_signature(const InputFile& file) {
  if (head_starts_with(file, "\x89PNG")) {
    const bool has_our_name = file.path().ends_with(".map.png");
    const std::string chunk = file.read_up_to(kPngHeaderBytes, kSoftwareChunk.size());
    // An older map has no text chunk, and starts with the colour space. Other programs' images may start so too, so the
    // name must also match.
    return chunk == kSoftwareChunk || (has_our_name && chunk.starts_with("\0\0\0\1sRGB"sv));
  }
  // GDAL puts the bands' descriptions before the pixels.
  return head_starts_with(file, "II") &&
         (head_has(file, R"(sample="1" role="description">confidence in percent<)", 2 * kScanBytes) ||
          head_has(file, R"(sample="0" role="description">class from svmtool<)", 2 * kScanBytes));
}

/// QGIS starts the styles that it saves with a DOCTYPE.
bool has_map_style_signature(const InputFile& file) {
  return head_starts_with(file, "<qgis version=\"3.0.0\">\n  <pipe>\n    <rasterrenderer type=\"paletted\"");
}

bool has_map_categories_signature(const InputFile& file) {
  return head_starts_with(file, "<PAMDataset>") && head_has(file, "<CategoryNames>", kScanBytes);
}

bool has_object_table_signature(const InputFile& file) {
  return head_starts_with(file, "image,class,object,x,y,left,top,width,height,pixels");
}

/// The version of the format comes first, and then the producer's name.
bool has_onnx_signature(const InputFile& file) { return file.read_up_to(2, 9) == "\x12\x07svmtool"; }

constexpr std::array kOutputTypes{
    OutputType{OutputKind::Model, "model", has_model_signature, false},
    OutputType{OutputKind::Features, "feature file", has_features_signature, false},
    OutputType{OutputKind::FeatureTable, "table of features", has_feature_table_signature},
    OutputType{OutputKind::LibsvmText, "libsvm file", nullptr},
    OutputType{OutputKind::KernelMatrix, "kernel matrix", has_kernel_matrix_signature},
    OutputType{OutputKind::Matrix, "matrix", nullptr},
    OutputType{OutputKind::MatrixLabels, "list of a matrix's rows", nullptr},
    OutputType{OutputKind::ImageList, "list of pictures", nullptr},
    OutputType{OutputKind::Report, "report", has_report_signature},
    OutputType{OutputKind::Figure, "figure", has_figure_signature},
    OutputType{OutputKind::FigureNumbers, "table of a figure", nullptr},
    OutputType{OutputKind::Map, "map", has_map_signature},
    OutputType{OutputKind::MapStyle, "map style", has_map_style_signature},
    // GDAL adds statistics to this file whenever a GIS shows the map.
    OutputType{OutputKind::MapCategories, "list of a map's classes", has_map_categories_signature, false},
    OutputType{OutputKind::ObjectTable, "table of objects", has_object_table_signature},
    OutputType{OutputKind::Onnx, "model in ONNX", has_onnx_signature},
};

}  // namespace

const OutputType& output_type(OutputKind kind) { return *std::ranges::find(kOutputTypes, kind, &OutputType::kind); }

bool have_matrix_signature(const InputFile& matrix, const InputFile& labels) {
  if (!NpyReader::recognises(matrix)) return false;
  const NpyReader array(matrix);
  return head_starts_with(matrix, npy_header(array.rows(), array.cols())) &&
         (head_starts_with(labels, "path,label\n") || head_starts_with(labels, "path,label,group\n")) &&
         count_line_ends(labels) == array.rows() + 1;
}

std::string with_map_signature(std::string png) {
  png.insert(kPngHeaderBytes, kSoftwareChunk);
  return png;
}

}  // namespace svmtool
