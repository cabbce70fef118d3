// WebP, through libwebp. Its demuxer presents a still image as an animation of one frame.
#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "image/byte_reader.hpp"
#include "image/codecs/codecs.hpp"
#include "image/colour.hpp"
#include "image/orientation.hpp"

namespace svmtool {
namespace {

int orientation_of(const WebPDemuxer* file) {
  WebPChunkIterator exif;
  if (WebPDemuxGetChunk(file, "EXIF", 1, &exif) == 0) return 1;
  const std::unique_ptr<WebPChunkIterator, void (*)(WebPChunkIterator*)> release(&exif, WebPDemuxReleaseChunkIterator);
  return exif_orientation({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
}

cv::Mat decode_frame(const WebPIterator& frame, bool with_alpha) {
  cv::Mat pixels(frame.height, frame.width, with_alpha ? CV_8UC4 : CV_8UC3);
  const auto decode = with_alpha ? WebPDecodeBGRAInto : WebPDecodeBGRInto;
  const std::size_t stride = pixels.step;
  if (decode(frame.fragment.bytes, frame.fragment.size, pixels.data, stride * pixels.rows, static_cast<int>(stride)) ==
      nullptr) {
    throw damaged("WebP", "its pixels cannot be decoded");
  }
  return pixels;
}

}  // namespace

Raster decode_webp(std::string_view bytes, SizeGate& gate) {
  ByteReader riff(bytes, "WebP");
  riff.seek(4);
  riff.require(riff.number(4));

  const WebPData data{unsigned_bytes(bytes), bytes.size()};
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> file(WebPDemux(&data), WebPDemuxDelete);
  WebPIterator frame;
  if (!file || WebPDemuxGetFrame(file.get(), 1, &frame) == 0) throw damaged("WebP", "it has no valid frame");
  const std::unique_ptr<WebPIterator, void (*)(WebPIterator*)> release(&frame, WebPDemuxReleaseIterator);

  // The demuxer has checked that the frame lies within the canvas.
  const cv::Size canvas =
      gate.admit(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH), WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT));
  const cv::Mat pixels = decode_frame(frame, frame.has_alpha != 0 || cv::Size(frame.width, frame.height) != canvas);
  return {.samples = on_canvas(pixels, {frame.x_offset, frame.y_offset}, canvas),
          .orientation = orientation_of(file.get())};
}

}  // namespace svmtool
