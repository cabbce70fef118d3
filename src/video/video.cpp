#include "video/video.hpp"

#include <fmt/format.h>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <optional>
#include <utility>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "image/orientation.hpp"
#include "image/size_gate.hpp"
#include "platform/files.hpp"
#include "platform/library.hpp"

#define SVMTOOL_AV(name) SVMTOOL_FUNCTION(ffmpeg(), name)
#define SVMTOOL_SWS(name) SVMTOOL_FUNCTION(swscale(), name)

namespace svmtool {
namespace {

constexpr const char* kNoFfmpeg = "cannot load FFmpeg's libraries, which read video: {}";
constexpr const char* kInstallFfmpeg = "install the packages libavformat" AV_STRINGIFY(
    LIBAVFORMAT_VERSION_MAJOR) " and libswscale" AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR);
constexpr const char* kCutOff = "it is cut off";
/// Containers that hold their own frames. Playlists and the like, which name other files or addresses, are left out.
constexpr const char* kContainers = "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,ogg,mxf";

/// Loading libavformat also loads libavcodec and libavutil.
const Library& ffmpeg() {
  static const Library library("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), kNoFfmpeg, kInstallFfmpeg,
                               Library::Lazy);
  return library;
}

const Library& swscale() {
  static const Library library("libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR), kNoFfmpeg, kInstallFfmpeg);
  return library;
}

std::string reason_for(int code) {
  if (code == AVERROR_INVALIDDATA) return "it is damaged or cut off";
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  SVMTOOL_AV(av_strerror)(code, text.data(), text.size());
  return text.data();
}

/// The EXIF orientation for the turn and the mirroring that a telephone notes in its videos.
int orientation_of(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 16, 100)
  const void* found = SVMTOOL_AV(av_stream_get_side_data)(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#else
  const AVPacketSideData* side = SVMTOOL_AV(av_packet_side_data_get)(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  const void* found = side == nullptr ? nullptr : side->data;
#endif
  if (found == nullptr) return 1;
  // The pixel at (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
  const auto* m = static_cast<const std::int32_t*>(found);
  if (std::llabs(m[0]) >= std::llabs(m[1])) return m[0] >= 0 ? (m[4] >= 0 ? 1 : 4) : (m[4] >= 0 ? 2 : 3);
  return m[1] > 0 ? (m[3] > 0 ? 5 : 6) : (m[3] > 0 ? 8 : 7);
}

/// Owns FFmpeg's objects, so that they are freed even if the decoder's constructor throws.
struct AvHandles {
  AVFormatContext* file = nullptr;
  AVCodecContext* codec = nullptr;
  AVPacket* packet = SVMTOOL_AV(av_packet_alloc)();
  AVFrame* frame = SVMTOOL_AV(av_frame_alloc)();
  SwsContext* converter = nullptr;

  AvHandles() = default;
  AvHandles(const AvHandles&) = delete;
  AvHandles& operator=(const AvHandles&) = delete;
  ~AvHandles() {
    if (converter != nullptr) SVMTOOL_SWS(sws_freeContext)(converter);
    SVMTOOL_AV(av_frame_free)(&frame);
    SVMTOOL_AV(av_packet_free)(&packet);
    SVMTOOL_AV(avcodec_free_context)(&codec);
    SVMTOOL_AV(avformat_close_input)(&file);
  }
};

/// The main video stream of a local file, frame by frame in the order of display.
class VideoDecoder {
 public:
  VideoDecoder(const std::string& path, std::uint64_t max_pixels, std::size_t threads) {
    open(path);
    SVMTOOL_AV(avformat_find_stream_info)(av_.file, nullptr);
    const AVCodec* decoder = nullptr;
    const int index = SVMTOOL_AV(av_find_best_stream)(av_.file, AVMEDIA_TYPE_VIDEO, -1, -1, &decoder, 0);
    if (index < 0) throw Error("the file holds no video that FFmpeg can decode");
    stream_ = av_.file->streams[index];
    const AVCodecParameters& parameters = *stream_->codecpar;
    const DecodeOptions limit{.max_pixels = max_pixels};
    if (parameters.width > 0) static_cast<void>(SizeGate(limit).check(parameters.width, parameters.height));
    if (const AVRational rate = SVMTOOL_AV(av_guess_frame_rate)(av_.file, stream_, nullptr); rate.num > 0)
      period_ = 1 / av_q2d(rate);

    av_.codec = SVMTOOL_AV(avcodec_alloc_context3)(decoder);
    if (av_.codec == nullptr || av_.packet == nullptr || av_.frame == nullptr) throw std::bad_alloc();
    SVMTOOL_AV(avcodec_parameters_to_context)(av_.codec, &parameters);
    av_.codec->thread_count = static_cast<int>(std::min<std::size_t>(threads, 16));
    av_.codec->pkt_timebase = stream_->time_base;
    av_.codec->max_pixels = static_cast<std::int64_t>(std::min<std::uint64_t>(2 * max_pixels + 65536, INT_MAX));
    av_.codec->err_recognition = AV_EF_EXPLODE;  // The codec would otherwise conceal damage.
    if (const int status = SVMTOOL_AV(avcodec_open2)(av_.codec, decoder, nullptr); status < 0)
      throw Error("the video cannot be decoded: " + reason_for(status));
  }

  /// Moves to the next frame. Returns false at the end, or where the file is damaged.
  bool next() {
    for (int status = 0; (status = SVMTOOL_AV(avcodec_receive_frame)(av_.codec, av_.frame)) != 0;) {
      if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) check_status(status);
      if (has_ended_) return false;
      if (status == AVERROR(EAGAIN)) feed();
      if (status == AVERROR_EOF) return false;
    }
    const std::int64_t stamp = av_.frame->best_effort_timestamp;
    const double time =
        stamp == AV_NOPTS_VALUE ? time_ + period_ : static_cast<double>(stamp) * av_q2d(stream_->time_base);
    // Frames are stored out of order. After a gap in those that the decoder still held, their numbers would be wrong.
    const bool follows_gap = !fault_.empty() && start_ && time - time_ > 1.5 * period_;
    const bool is_damaged = av_.frame->decode_error_flags != 0 && start_;
    if (is_damaged) finish(reason_for(AVERROR_INVALIDDATA));
    if (follows_gap || is_damaged) {
      SVMTOOL_AV(avcodec_flush_buffers)(av_.codec);
      return false;
    }
    time_ = time;
    start_ = start_.value_or(time);
    return true;
  }

  /// The current frame as 8-bit BGR, turned as a player would show it.
  cv::Mat pixels() {
    const AVFrame& frame = *av_.frame;
    av_.converter = SVMTOOL_SWS(sws_getCachedContext)(
        av_.converter, frame.width, frame.height, static_cast<AVPixelFormat>(frame.format), frame.width, frame.height,
        AV_PIX_FMT_BGR24, SWS_BICUBIC, nullptr, nullptr, nullptr);
    if (av_.converter == nullptr) throw Error("the video's colours cannot be converted");
    constexpr int kOne = 1 << 16;
    const int* matrix = SVMTOOL_SWS(sws_getCoefficients)(frame.colorspace);
    SVMTOOL_SWS(sws_setColorspaceDetails)
    (av_.converter, matrix, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0, matrix, 1, 0, kOne, kOne);
    // The converter writes whole vectors, past the end of a row.
    const cv::Mat padded(frame.height + 1, (frame.width + 63) / 32 * 32, CV_8UC3);
    const std::array<std::uint8_t*, 4> planes{padded.data};
    const std::array<int, 4> strides{static_cast<int>(padded.step)};
    SVMTOOL_SWS(sws_scale)(av_.converter, frame.data, frame.linesize, 0, frame.height, planes.data(), strides.data());
    return upright(padded(cv::Rect(0, 0, frame.width, frame.height)), orientation_of(*stream_));
  }

  /// The time of the current frame, in seconds from the first.
  [[nodiscard]] double time() const { return std::round(1e6 * (time_ - start_.value_or(0))) / 1e6; }

  /// Why `next` stopped early. Empty if it did not.
  [[nodiscard]] const std::string& fault() const { return fault_; }

  /// The number of frames as the file's header suggests it, or 0.
  [[nodiscard]] std::size_t expected_frames() const {
    const double seconds = static_cast<double>(av_.file->duration) / AV_TIME_BASE;
    return static_cast<std::size_t>(std::clamp(seconds / period_, 0.0, 1e12));
  }

 private:
  void open(const std::string& path) {
    const InputFile regular(path);
    if (regular.size() == 0) throw Error("the file is empty");
    SVMTOOL_AV(av_log_set_level)(AV_LOG_QUIET);
    AVDictionary* options = nullptr;
    SVMTOOL_AV(av_dict_set)(&options, "protocol_whitelist", "file", 0);
    SVMTOOL_AV(av_dict_set)(&options, "format_whitelist", kContainers, 0);
    const int opened = SVMTOOL_AV(avformat_open_input)(&av_.file, ("file:" + path).c_str(), nullptr, &options);
    SVMTOOL_AV(av_dict_free)(&options);
    if (opened < 0) throw Error("it is not a video, or is cut off before the index of its frames");
  }

  /// Whether the header promises more than was read. Some demuxers report a file that is cut off as a normal end.
  [[nodiscard]] bool ends_early() const {
    const int entries = SVMTOOL_AV(avformat_index_get_entries_count)(stream_);
    const AVIndexEntry* last = SVMTOOL_AV(avformat_index_get_entry)(stream_, entries - 1);
    if (last != nullptr && last->pos + last->size > SVMTOOL_AV(avio_size)(av_.file->pb)) return true;
    const bool is_stated = av_.file->duration > 0 && av_.file->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
    return is_stated &&
           read_up_to_ + std::max(0.25, 3 * period_) < static_cast<double>(av_.file->duration) / AV_TIME_BASE;
  }

  /// Gives the decoder the next packet, or tells it that there is none.
  void feed() {
    const int status = SVMTOOL_AV(av_read_frame)(av_.file, av_.packet);
    if (status < 0) return finish(status != AVERROR_EOF ? reason_for(status) : ends_early() ? kCutOff : "");
    const double tick = av_q2d(av_.file->streams[av_.packet->stream_index]->time_base);
    const auto shown = static_cast<double>(std::max(av_.packet->pts, av_.packet->dts));
    read_up_to_ = std::max(read_up_to_, (shown + static_cast<double>(av_.packet->duration)) * tick);
    if (av_.packet->stream_index == stream_->index) {
      const bool is_whole = (static_cast<unsigned>(av_.packet->flags) & unsigned{AV_PKT_FLAG_CORRUPT}) == 0;
      check_status(is_whole ? SVMTOOL_AV(avcodec_send_packet)(av_.codec, av_.packet) : AVERROR_INVALIDDATA);
    }
    SVMTOOL_AV(av_packet_unref)(av_.packet);
  }

  /// Stops at a failure. Those before the first good frame are ignored: a recording may start between key frames.
  void check_status(int status) {
    if (status < 0 && start_) finish(reason_for(status));
  }

  void finish(const std::string& why) {
    if (fault_.empty()) fault_ = why;
    if (!std::exchange(has_ended_, true)) SVMTOOL_AV(avcodec_send_packet)(av_.codec, nullptr);
  }

  AvHandles av_;
  AVStream* stream_ = nullptr;
  double period_ = 0.04;         ///< The usual duration of a frame, in seconds.
  double read_up_to_ = 0;        ///< The time at which the packets read so far end, over all streams.
  std::optional<double> start_;  ///< The time of the first good frame.
  double time_ = 0;
  bool has_ended_ = false;
  std::string fault_;
};

}  // namespace

void read_video(const std::string& path, const VideoOptions& options,
                const std::function<void(std::vector<Sample>)>& take, Observer& observer) {
  constexpr std::size_t kBatchBytes = 24 * kMebibyte;
  const std::size_t threads = thread_count();
  VideoDecoder decoder(path, options.max_pixels, threads);
  std::size_t number = 0;
  const auto read_batch = [&] {
    std::vector<Sample> batch;
    // Each thread gets as many frames as the others, so that none waits at the end of a batch.
    for (std::size_t bytes = 0; batch.size() % threads != 0 || (bytes < kBatchBytes && batch.size() < 32 * threads);) {
      if (!decoder.next()) break;
      if (number++ % options.every != 0) continue;
      batch.push_back({.path = path, .pixels = decoder.pixels(), .frame = number - 1, .time = decoder.time()});
      bytes += 3 * batch.back().pixels->total();
    }
    return batch;
  };
  for (std::vector<Sample> batch = read_batch(); !batch.empty();) {
    throw_if_cancelled(observer);
    observer.progress("reading the video", number, std::max(number + 1, decoder.expected_frames()));
    std::future<std::vector<Sample>> next = std::async(std::launch::async, read_batch);
    take(std::move(batch));
    batch = next.get();
  }
  observer.progress("reading the video", number, number);
  if (number == 0)
    throw Error("no frame of the video can be read" + (decoder.fault().empty() ? "" : ": " + decoder.fault()));
  if (!decoder.fault().empty())
    throw Error(fmt::format("the video cannot be read after frame {}: {}", number - 1, decoder.fault()));
}

}  // namespace svmtool
