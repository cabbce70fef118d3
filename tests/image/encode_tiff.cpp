#include <tiffio.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "image/encoders.hpp"

namespace svmtool::test {
namespace {

/// A file in memory for libtiff to write.
struct Sink {
  std::string bytes;
  std::size_t position = 0;

  TIFF* open(const std::string& mode) {
    const auto read = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
    const auto write = [](thandle_t handle, void* data, tmsize_t count) {
      Sink& sink = *static_cast<Sink*>(handle);
      sink.bytes.resize(std::max(sink.bytes.size(), sink.position + count));
      std::copy_n(static_cast<const char*>(data), count, &sink.bytes[sink.position]);
      sink.position += count;
      return count;
    };
    const auto seek = [](thandle_t handle, toff_t offset, int origin) -> toff_t {
      Sink& sink = *static_cast<Sink*>(handle);
      if (origin != SEEK_SET) offset += origin == SEEK_END ? sink.bytes.size() : sink.position;
      return sink.position = offset;
    };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t handle) -> toff_t { return static_cast<Sink*>(handle)->bytes.size(); };
    return TIFFClientOpen("test", mode.c_str(), this, read, write, seek, close, size, nullptr, nullptr);
  }
};

std::uint32_t sample_format(int depth) {
  if (depth == CV_8U || depth == CV_16U) return SAMPLEFORMAT_UINT;
  return depth >= CV_32F ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_INT;
}

void write_tags(TIFF* tiff, const cv::Mat& pixels, const TiffOptions& options) {
  auto tags = options.tags;
  tags.insert({{TIFFTAG_IMAGEWIDTH, pixels.cols},
               {TIFFTAG_IMAGELENGTH, pixels.rows},
               {TIFFTAG_BITSPERSAMPLE, 8 * pixels.elemSize1()},
               {TIFFTAG_SAMPLEFORMAT, sample_format(pixels.depth())},
               {TIFFTAG_SAMPLESPERPIXEL, pixels.channels()},
               {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
               {TIFFTAG_PHOTOMETRIC, pixels.channels() >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
               {TIFFTAG_PLANARCONFIG, options.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG}});
  if (options.tile_side > 0) {
    tags.insert({{TIFFTAG_TILEWIDTH, options.tile_side}, {TIFFTAG_TILELENGTH, options.tile_side}});
  } else {
    tags.emplace(TIFFTAG_ROWSPERSTRIP, 16);
  }
  for (const auto& [tag, value] : tags) TIFFSetField(tiff, tag, value);

  if (tags[TIFFTAG_PHOTOMETRIC] == PHOTOMETRIC_YCBCR && tags[TIFFTAG_COMPRESSION] != COMPRESSION_JPEG) {
    TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
  }
  if (pixels.channels() % 2 == 0 && options.extra_sample >= 0) {
    const auto extra = static_cast<std::uint16_t>(options.extra_sample);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &extra);
  }
  if (const std::size_t count = options.palette.size() / 3; count > 0) {
    TIFFSetField(tiff, TIFFTAG_COLORMAP, options.palette.data(), &options.palette[count], &options.palette[2 * count]);
  }
}

void write_plane(TIFF* tiff, cv::Mat samples, std::uint16_t plane, int tile_side) {
  if (tile_side == 0) {
    for (int y = 0; y < samples.rows; ++y) TIFFWriteScanline(tiff, samples.ptr(y), y, plane);
    return;
  }
  cv::Mat padded;
  cv::copyMakeBorder(samples, padded, 0, tile_side, 0, tile_side, cv::BORDER_REPLICATE);
  for (int y = 0; y < samples.rows; y += tile_side) {
    for (int x = 0; x < samples.cols; x += tile_side) {
      TIFFWriteTile(tiff, padded(cv::Rect(x, y, tile_side, tile_side)).clone().data, x, y, 0, plane);
    }
  }
}

}  // namespace

std::string encode_tiff(const cv::Mat& pixels, const TiffOptions& options) {
  std::vector<cv::Mat> planes;
  cv::split(pixels, planes);
  if (planes.size() >= 3 && !options.tags.contains(TIFFTAG_PHOTOMETRIC)) std::swap(planes[0], planes[2]);
  if (!options.planar) {
    cv::Mat interleaved;
    cv::merge(planes, interleaved);
    planes = {interleaved};
  }

  Sink sink;
  TIFF* tiff = sink.open(std::string(options.big_endian ? "wb" : "wl") + (options.big_tiff ? "8" : ""));
  if (tiff == nullptr) throw std::runtime_error("cannot start a TIFF");
  write_tags(tiff, pixels, options);
  std::uint16_t plane = 0;
  for (const cv::Mat& samples : planes) write_plane(tiff, samples, plane++, options.tile_side);
  TIFFClose(tiff);
  return sink.bytes;
}

}  // namespace svmtool::test
