// TIFF and BigTIFF, through libtiff. Its all-purpose RGBA reader drops the low bits of deep samples and premultiplies
// alpha, so that serves only the colour models which need its arithmetic. The rest go through TiffSamples.
#include "image/codecs/tiff_page.hpp"

#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "image/band_meanings.hpp"
#include "image/bands.hpp"
#include "image/byte_reader.hpp"
#include "image/codecs/tiff_samples.hpp"

namespace svmtool {
namespace {

using Model = TiffLayout::Model;
using Number = TiffLayout::Number;

/// The most that is decompressed at once: a tile, or one row of a strip. libtiff may clear the whole buffer before
/// it finds that the file has nothing to put there.
constexpr std::uint64_t kMaxBlockMebibytes = 128;

/// The file that libtiff reads, and what libtiff has said about it.
struct Source {
  std::string_view bytes{};
  const InputFile* file = nullptr;  ///< Takes the place of `bytes`.
  std::uint64_t position = 0;
  std::array<char, 256> fault{};  ///< The first error since it was cleared, or "".
  bool ran_out = false;
  bool undeclared_samples = false;

  static Source& of(void* handle) { return *static_cast<Source*>(handle); }

  [[nodiscard]] std::size_t size() const { return file == nullptr ? bytes.size() : file->size(); }

  static tmsize_t read(thandle_t handle, void* destination, tmsize_t wanted) {
    Source& source = of(handle);
    const std::size_t start = std::min<std::uint64_t>(source.position, source.size());
    const std::span out(static_cast<char*>(destination), static_cast<std::size_t>(wanted));
    const auto count = static_cast<tmsize_t>(source.file == nullptr ? source.bytes.copy(out.data(), out.size(), start)
                                                                    : source.file->read_some(start, out));
    source.position += count;
    if (count < wanted) source.ran_out = true;
    return count;
  }

  static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    Source& source = of(handle);
    if (origin == SEEK_CUR) offset += source.position;
    if (origin == SEEK_END) offset += source.size();
    return source.position = offset;
  }

  /// Returns 1 to keep the message from libtiff's own handler, which prints.
  [[gnu::format(printf, 4, 0)]] static int on_error(TIFF* /*tiff*/, void* handle, const char* /*module*/,
                                                    const char* format, va_list arguments) {
    auto& fault = of(handle).fault;
    if (fault[0] == '\0') std::vsnprintf(fault.data(), fault.size(), format, arguments);
    return 1;
  }

  /// Most warnings are about odd tags. But the JPEG and fax codecs only warn when they make pixels up.
  [[gnu::format(printf, 4, 0)]] static int on_warning(TIFF* /*tiff*/, void* handle, const char* /*module*/,
                                                      const char* format, va_list arguments) {
    decltype(fault) text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    const auto says = [&](const char* words) { return std::string_view(text.data()).find(words) != std::string::npos; };
    Source& source = of(handle);
    if (says("ExtraSamples doesn't match")) source.undeclared_samples = true;
    if (says("remature") || says("Line length mismatch") || (says("Corrupt JPEG") && !says("extraneous"))) {
      source.fault = text;
    }
    return 1;
  }

  TIFF* open() {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t handle) -> toff_t { return of(handle).size(); };
    return TIFFClientOpenExt("image", "rm", this, read, write, seek, close, size, nullptr, nullptr, options.get());
  }
};

}  // namespace

class TiffPage::Reader {
 public:
  Reader(const Source& source, std::size_t page) : source_(source), tiff_(source_.open(), TIFFClose) {
    if (!tiff_) throw failure();
    for (std::size_t passed = 1; passed <= page; ++passed) {
      if (TIFFReadDirectory(tiff_.get()) == 0)
        throw Error(fmt::format("there is no frame {}: the last is {}", page, passed - 1));
    }
    // Tags that could not be read are forgiven, unless they say where the pixels are.
    if (source_.ran_out && TIFFGetStrileByteCount(tiff_.get(), 0) == 0) throw failure();
    source_.fault[0] = '\0';
  }

  Facts facts() {
    Facts facts{extent().width, extent().height, tag(TIFFTAG_SAMPLESPERPIXEL), tag(TIFFTAG_BITSPERSAMPLE)};
    const auto side = [&](std::uint32_t id) {
      return static_cast<int>(std::clamp<std::uint64_t>(tag<std::uint32_t>(id), 1, kMaxImageSide));
    };
    if (TIFFIsTiled(tiff_.get()) != 0) facts.tile = {side(TIFFTAG_TILEWIDTH), side(TIFFTAG_TILELENGTH)};
    const std::optional<TiffLayout::Model> model = choose_model();
    facts.colour_bands = model == TiffLayout::Model::kGrey ? 1 : model == TiffLayout::Model::kRgb ? 3 : 0;
    facts.has_windows = model && tag(TIFFTAG_ORIENTATION) == ORIENTATION_TOPLEFT;
    facts.description = tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    facts.orientation = tag(TIFFTAG_ORIENTATION);
    facts.is_reduced = is_of_type(FILETYPE_REDUCEDIMAGE);
    facts.is_mask = is_of_type(FILETYPE_MASK);
    std::uint16_t count = 0;
    const std::uint64_t* offsets = nullptr;
    facts.has_subdirectories = TIFFGetField(tiff_.get(), TIFFTAG_SUBIFD, &count, &offsets) != 0 && count > 0;
    const std::span extras = extra_samples();
    facts.ends_with_alpha = !extras.empty() && extras.back() != EXTRASAMPLE_UNSPECIFIED;
    const std::uint8_t* version = nullptr;
    facts.is_dng = TIFFGetField(tiff_.get(), TIFFTAG_DNGVERSION, &version) != 0;
    facts.resolution = {tag<float>(TIFFTAG_XRESOLUTION), tag<float>(TIFFTAG_YRESOLUTION)};
    const std::uint16_t unit = tag(TIFFTAG_RESOLUTIONUNIT);
    facts.unit_metres = unit == RESUNIT_CENTIMETER ? 0.01 : unit == RESUNIT_INCH ? 0.0254 : 0;
    return facts;
  }

  [[nodiscard]] std::vector<double> numbers(std::uint32_t id) const {
    const TIFFField* field = TIFFFindField(tiff_.get(), id, TIFF_ANY);
    if (field == nullptr || TIFFFieldPassCount(field) == 0 || TIFFFieldReadCount(field) != TIFF_VARIABLE2) return {};
    std::uint32_t count = 0;
    const void* values = nullptr;
    if (TIFFGetField(tiff_.get(), id, &count, &values) == 0 || values == nullptr) return {};
    const auto copy = [&](const auto* first) { return std::vector<double>(first, first + count); };
    if (TIFFFieldDataType(field) == TIFF_DOUBLE) return copy(static_cast<const double*>(values));
    if (TIFFFieldDataType(field) == TIFF_SHORT) return copy(static_cast<const std::uint16_t*>(values));
    return {};
  }

  /// Only grey or RGB samples of 8 bits or more can be measurements. Palette indices and inks have no meanings.
  std::shared_ptr<const BandMeanings> meanings() {
    const std::optional<Model> model = choose_model();
    if ((model != Model::kGrey && model != Model::kInvertedGrey && model != Model::kRgb) ||
        tag(TIFFTAG_BITSPERSAMPLE) < 8)
      return nullptr;
    return parse_band_meanings(text_of(TIFFTAG_GDAL_METADATA), tag(TIFFTAG_SAMPLESPERPIXEL));
  }

  [[nodiscard]] std::size_t directory() const { return TIFFCurrentDirectory(tiff_.get()); }

  /// Moves to the next directory, and returns whether there is one.
  bool advance() {
    if (TIFFLastDirectory(tiff_.get()) != 0) return false;
    is_checked_ = source_.undeclared_samples = false;
    next_row_.reset();
    if (TIFFReadDirectory(tiff_.get()) == 0) return false;
    source_.fault[0] = '\0';
    return true;
  }

  /// Another reader at this directory, or null if it is the last.
  [[nodiscard]] std::unique_ptr<Reader> duplicate() const {
    if (TIFFLastDirectory(tiff_.get()) != 0) return nullptr;
    return std::make_unique<Reader>(Source{.bytes = source_.bytes, .file = source_.file}, directory());
  }

  [[nodiscard]] std::vector<std::size_t> pages_alike() const {
    const auto shape = [](const Reader& page) {
      return std::tuple(page.extent(), page.tag(TIFFTAG_SAMPLESPERPIXEL), page.tag(TIFFTAG_BITSPERSAMPLE),
                        page.tag(TIFFTAG_SAMPLEFORMAT));
    };
    std::vector pages{directory()};
    const std::unique_ptr<Reader> ahead = duplicate();
    while (ahead && std::cmp_less_equal(pages.size(), kMaxBands) && ahead->advance()) {
      if (shape(*ahead) == shape(*this) && !ahead->is_of_type(FILETYPE_MASK)) pages.push_back(ahead->directory());
    }
    return pages;
  }

  Raster read(const cv::Rect& window, Keep keep) {
    const std::uint16_t compression = tag(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) throw unreadable(fmt::format("TIFF compression {}", compression));
    if (!is_checked_) {
      check_extents();
      mask_ = find_mask();
      meanings_ = keep == Keep::Codes ? nullptr : meanings();
    }
    is_checked_ = true;
    const std::optional<Model> model = choose_model();
    const bool with_bands = keep == Keep::Codes || (keep == Keep::Bands && model != Model::kPalette);
    if (with_bands) require_few_bands(tag(TIFFTAG_SAMPLESPERPIXEL), window.width);
    Raster raster = model ? read_samples(layout(*model), window, with_bands) : read_converted(window.size());
    raster.orientation = tag(TIFFTAG_ORIENTATION);
    raster.meanings = meanings_;
    if (mask_ && keep != Keep::Codes) {  // As in GDAL, a mask replaces any no-data value.
      raster.missing = mask_->read(window, Keep::Colours).samples == 0;
      raster.no_data.reset();
    }
    return raster;
  }

 private:
  /// GDAL puts the mask of a file's image in a later directory, among its overviews.
  [[nodiscard]] std::unique_ptr<Reader> find_mask() const {
    constexpr int kMaxOverviews = 32;
    std::unique_ptr<Reader> ahead = directory() == 0 ? duplicate() : nullptr;
    for (int passed = 0; ahead && passed < kMaxOverviews && ahead->advance(); ++passed) {
      if (ahead->tag(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MASK && ahead->tag(TIFFTAG_SAMPLESPERPIXEL) == 1 &&
          ahead->tag(TIFFTAG_BITSPERSAMPLE) <= 8 && ahead->extent() == extent())
        return ahead;
    }
    return nullptr;
  }

  template <class T = std::uint16_t>
  [[nodiscard]] T tag(std::uint32_t id, T value = 0) const {
    TIFFGetFieldDefaulted(tiff_.get(), id, &value);
    return value;
  }

  [[nodiscard]] cv::Size_<std::uint32_t> extent() const {
    return {tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tag<std::uint32_t>(TIFFTAG_IMAGELENGTH)};
  }

  [[nodiscard]] bool is_of_type(std::uint32_t flag) const {
    return (tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & flag) != 0;
  }

  [[nodiscard]] Error failure() const {
    if (source_.ran_out) return cut_off("TIFF");
    return damaged("TIFF", source_.fault[0] != '\0' ? source_.fault.data() : "its pixels cannot be decoded");
  }

  void check(bool succeeded) const {
    if (!succeeded || source_.fault[0] != '\0') throw failure();
  }

  /// A sparse file leaves out the strips or tiles that hold nothing.
  [[nodiscard]] bool is_left_out(std::uint32_t block) const {
    return TIFFGetStrileOffset(tiff_.get(), block) == 0 && TIFFGetStrileByteCount(tiff_.get(), block) == 0 &&
           !source_.ran_out;
  }

  /// Each strip or tile that is not left out must start within the file. One that ends beyond it fails when it is read.
  void check_extents() {
    TIFF* tiff = tiff_.get();
    if (tag(TIFFTAG_COMPRESSION) == COMPRESSION_OJPEG && TIFFGetStrileOffset(tiff, 0) == 0) return;
    const std::uint32_t count = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    std::uint32_t present = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint64_t offset = TIFFGetStrileOffset(tiff, i);
      if (offset >= source_.size()) throw cut_off("TIFF");
      check(offset != 0 || is_left_out(i));
      present += offset == 0 ? 0 : 1;
    }
    check(present > 0);
    is_sparse_ = present < count;
  }

  /// GDAL's tags are text. libtiff passes the length of a tag that it does not know.
  [[nodiscard]] std::string_view text_of(std::uint32_t id) const {
    const TIFFField* field = TIFFFindField(tiff_.get(), id, TIFF_ASCII);
    if (field == nullptr) return "";
    std::uint32_t length = 0;
    const char* text = nullptr;
    if (TIFFFieldPassCount(field) != 0) {
      TIFFGetField(tiff_.get(), id, &length, &text);
    } else if (TIFFGetField(tiff_.get(), id, &text) != 0) {
      length = static_cast<std::uint32_t>(std::strlen(text));
    }
    return text == nullptr ? std::string_view() : trim({text, ::strnlen(text, length)});
  }

  static void check_block(std::uint64_t bytes) {
    if (bytes > kMaxBlockMebibytes << 20U) {
      throw unreadable(fmt::format("TIFF with tiles or strips of over {} MiB", kMaxBlockMebibytes));
    }
  }

  /// The kind of each sample that follows the colours: alpha, or unspecified.
  [[nodiscard]] std::span<const std::uint16_t> extra_samples() const {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetFieldDefaulted(tiff_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return {kinds, count};
  }

  /// The page's colour model, or nothing if its colours need libtiff's conversion.
  std::optional<Model> choose_model() {
    const std::uint16_t usual = tag(TIFFTAG_SAMPLESPERPIXEL) >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
    switch (tag(TIFFTAG_PHOTOMETRIC, usual)) {
      case PHOTOMETRIC_MINISBLACK:
      case PHOTOMETRIC_MASK:
        return Model::kGrey;
      case PHOTOMETRIC_MINISWHITE:
        return Model::kInvertedGrey;
      case PHOTOMETRIC_PALETTE:
        return Model::kPalette;
      case PHOTOMETRIC_RGB:
        return Model::kRgb;
      case PHOTOMETRIC_CIELAB:
        return Model::kLab;
      case PHOTOMETRIC_SEPARATED:
        return Model::kCmyk;
      case PHOTOMETRIC_YCBCR:
        if (tag(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG || tag(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG) break;
        TIFFSetField(tiff_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        return Model::kRgb;
      default:
        break;
    }
    return std::nullopt;
  }

  [[nodiscard]] Number number() const {
    const std::uint16_t format = tag(TIFFTAG_SAMPLEFORMAT);
    if (format == SAMPLEFORMAT_INT) return Number::kSigned;
    if (format == SAMPLEFORMAT_IEEEFP) return Number::kFloat;
    if (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) return Number::kUnsigned;
    throw unreadable("TIFF of complex numbers");
  }

  [[nodiscard]] TiffLayout layout(Model model) const {
    TiffLayout layout{.model = model,
                      .number = number(),
                      .bits = tag(TIFFTAG_BITSPERSAMPLE),
                      .samples_per_pixel = tag(TIFFTAG_SAMPLESPERPIXEL),
                      .planar = tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
                      .no_data = parse_number(text_of(TIFFTAG_GDAL_NODATA))};
    if (model == Model::kPalette && layout.bits <= 8) layout.palette = palette(std::size_t{1} << layout.bits);

    const std::span extras = extra_samples();
    const auto count = static_cast<int>(extras.size());
    for (int i = 0; i < count && !layout.alpha_sample; ++i) {
      const int sample = layout.samples_per_pixel - count + i;
      if (extras[i] == EXTRASAMPLE_UNSPECIFIED || sample < layout.colours()) continue;
      layout.alpha_sample = sample;
      layout.premultiplied = extras[i] == EXTRASAMPLE_ASSOCALPHA;
    }
    // OpenCV writes alpha without declaring it. A fourth sample that is declared as something else is not alpha.
    if (source_.undeclared_samples && model == Model::kRgb && layout.samples_per_pixel == 4) layout.alpha_sample = 3;
    return layout;
  }

  [[nodiscard]] Palette<cv::Vec3b> palette(std::size_t count) const {
    std::array<const std::uint16_t*, 3> bgr{};
    check(TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, &bgr[2], &bgr[1], &bgr[0]) != 0);
    // Entries have 16 bits, but some writers store 8-bit levels in them.
    const auto is_deep = [&](const std::uint16_t* map) { return std::ranges::max(std::span(map, count)) > 255; };
    const int shift = std::ranges::any_of(bgr, is_deep) ? 8 : 0;
    Palette<cv::Vec3b> colours{};
    for (std::size_t i = 0; i < count; ++i) {
      for (int c = 0; c < 3; ++c) colours[i][c] = static_cast<std::uint8_t>(bgr[c][i] >> shift);
    }
    return colours;
  }

  Raster read_samples(const TiffLayout& layout, const cv::Rect& window, bool with_bands) {
    TiffSamples samples(layout, window.size(), with_bands);
    if (is_sparse_) samples.clear();
    for (int plane = 0; plane < layout.samples_per_pixel; ++plane) {
      if (!samples.needs(plane)) continue;
      if (TIFFIsTiled(tiff_.get()) != 0) {
        read_tiles(samples, static_cast<std::uint16_t>(plane), window);
      } else {
        read_strips(samples, static_cast<std::uint16_t>(plane), window);
      }
    }
    return samples.raster();
  }

  /// Reads row by row, because one strip may be the whole image.
  void read_strips(TiffSamples& samples, std::uint16_t plane, const cv::Rect& window) {
    const std::uint64_t row_size = samples.row_size(extent().width);
    check_block(row_size);
    check(row_size == TIFFScanlineSize64(tiff_.get()));
    std::vector<std::uint8_t> row(row_size);
    // A compressed strip can be read only from its start, or from where the last read stopped.
    int y = window.y - static_cast<int>(window.y % std::max(1U, tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP)));
    if (next_row_ && next_row_->plane == plane && next_row_->y > y && next_row_->y <= window.y) y = next_row_->y;
    for (next_row_.reset(); y < window.br().y; ++y) {
      if (is_sparse_ && is_left_out(TIFFComputeStrip(tiff_.get(), y, plane))) continue;
      check(TIFFReadScanline(tiff_.get(), row.data(), y, plane) == 1);
      if (y >= window.y) samples.store(row.data(), window.x, plane, {0, y - window.y}, window.width);
    }
    next_row_ = {plane, y};
  }

  void read_tiles(TiffSamples& samples, std::uint16_t plane, const cv::Rect& window) {
    const std::int64_t width = tag<std::uint32_t>(TIFFTAG_TILEWIDTH);
    const std::int64_t height = tag<std::uint32_t>(TIFFTAG_TILELENGTH);
    const std::uint64_t row_size = samples.row_size(width);
    check_block(row_size);
    check_block(row_size * height);
    check(row_size * height > 0 && row_size * height == TIFFTileSize64(tiff_.get()));
    std::vector<std::uint8_t> tile(row_size * height);
    const cv::Size size(static_cast<int>(width), static_cast<int>(height));
    for (int top = window.y - window.y % size.height; top < window.br().y; top += size.height) {
      for (int left = window.x - window.x % size.width; left < window.br().x; left += size.width) {
        if (is_sparse_ && is_left_out(TIFFComputeTile(tiff_.get(), left, top, 0, plane))) continue;
        check(TIFFReadTile(tiff_.get(), tile.data(), left, top, 0, plane) >= 0);
        const cv::Rect part = cv::Rect({left, top}, size) & window;
        for (int y = part.y; y < part.br().y; ++y)
          samples.store(&tile[(y - top) * row_size], part.x - left, plane, cv::Point(part.x, y) - window.tl(),
                        part.width);
      }
    }
  }

  /// Reads YCbCr and LogLuv, through libtiff's RGBA reader.
  Raster read_converted(cv::Size size) {
    TIFF* tiff = tiff_.get();
    std::array<char, 1024> reason{};
    if (TIFFRGBAImageOK(tiff, reason.data()) == 0) throw unreadable(fmt::format("TIFF ({})", reason.data()));
    check_block(TIFFIsTiled(tiff) != 0 ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff));
    cv::Mat packed(size, CV_32SC1);
    // Asking for the file's own orientation leaves the rows as they are stored.
    check(TIFFReadRGBAImageOriented(tiff, size.width, size.height, packed.ptr<std::uint32_t>(),
                                    tag(TIFFTAG_ORIENTATION), 1) != 0);
    cv::Mat_<cv::Vec3b> bgr(size);
    const std::span pixels(packed.ptr<std::uint32_t>(), packed.total());
    std::ranges::transform(pixels, bgr[0], [](std::uint32_t pixel) {
      return cv::Vec3b(TIFFGetB(pixel), TIFFGetG(pixel), TIFFGetR(pixel));
    });
    return {.samples = bgr};
  }

  Source source_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_;
  std::unique_ptr<Reader> mask_;
  std::shared_ptr<const BandMeanings> meanings_;
  bool is_sparse_ = false;
  bool is_checked_ = false;
  struct Row {
    std::uint16_t plane;
    int y;
  };
  std::optional<Row> next_row_;
};

double TiffPage::Facts::bytes_per_pixel(bool with_bands) const {
  // The samples, which may be split and merged again, and their levels; the bands as they are stored, and as floats.
  return std::min(bands, 5) * (2 + bits / 4.0) + 1 + (with_bands ? bands * (bits / 8.0 + sizeof(float)) : 0);
}

TiffPage::TiffPage(std::string_view bytes, std::size_t page)
    : reader_(std::make_unique<Reader>(Source{.bytes = bytes}, page)) {}
TiffPage::TiffPage(const InputFile& file, std::size_t page)
    : reader_(std::make_unique<Reader>(Source{.file = &file}, page)) {}
TiffPage::~TiffPage() = default;

TiffPage::Facts TiffPage::facts() const { return reader_->facts(); }
std::vector<double> TiffPage::numbers(std::uint32_t tag) const { return reader_->numbers(tag); }
std::shared_ptr<const BandMeanings> TiffPage::meanings() const { return reader_->meanings(); }
std::vector<std::size_t> TiffPage::pages_alike() const { return reader_->pages_alike(); }

std::vector<TiffPage::Facts> TiffPage::facts_ahead(std::size_t most) const {
  constexpr std::size_t kDescriptionStart = 1024;
  std::vector<Facts> all;
  const std::unique_ptr<Reader> ahead = reader_->duplicate();
  while (ahead && all.size() < most && ahead->advance()) {
    std::string& description = all.emplace_back(ahead->facts()).description;
    description.resize(std::min(description.size(), kDescriptionStart));  // Each page may repeat a long one.
    description.shrink_to_fit();
  }
  return all;
}

bool TiffPage::advance_to(std::size_t directory) {
  while (reader_->directory() < directory) {
    if (!reader_->advance()) return false;
  }
  return true;
}

Raster TiffPage::read(const cv::Rect& window, Keep keep) { return reader_->read(window, keep); }

}  // namespace svmtool
