#include "video/decoder.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <cmath>
#include <optional>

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

/// It brings libavcodec and libavutil with it.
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

}  // namespace

struct VideoDecoder::State {
  AVFormatContext* file = nullptr;
  AVStream* stream = nullptr;
  AVCodecContext* codec = nullptr;
  AVPacket* packet = SVMTOOL_AV(av_packet_alloc)();
  AVFrame* frame = SVMTOOL_AV(av_frame_alloc)();
  SwsContext* converter = nullptr;

  double period = 0.04;   ///< The usual time of a frame, in seconds.
  double read_up_to = 0;  ///< When the packets of all streams so far end.
  std::optional<double> start;
  double time = 0;
  bool has_ended = false;
  std::string fault;

  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (converter != nullptr) SVMTOOL_SWS(sws_freeContext)(converter);
    SVMTOOL_AV(av_frame_free)(&frame);
    SVMTOOL_AV(av_packet_free)(&packet);
    SVMTOOL_AV(avcodec_free_context)(&codec);
    SVMTOOL_AV(avformat_close_input)(&file);
  }

  void open(const std::string& path) {
    const InputFile regular(path);
    if (regular.size() == 0) throw Error("the file is empty");
    SVMTOOL_AV(av_log_set_level)(AV_LOG_QUIET);
    AVDictionary* options = nullptr;
    SVMTOOL_AV(av_dict_set)(&options, "protocol_whitelist", "file", 0);
    SVMTOOL_AV(av_dict_set)(&options, "format_whitelist", kContainers, 0);
    const int opened = SVMTOOL_AV(avformat_open_input)(&file, ("file:" + path).c_str(), nullptr, &options);
    SVMTOOL_AV(av_dict_free)(&options);
    if (opened < 0) throw Error("it is not a video, or is cut off before the index of its frames");
  }

  /// Some demuxers take a cut for the end. The header then promises more than came.
  [[nodiscard]] bool ends_early() const {
    const int entries = SVMTOOL_AV(avformat_index_get_entries_count)(stream);
    const AVIndexEntry* last = SVMTOOL_AV(avformat_index_get_entry)(stream, entries - 1);
    if (last != nullptr && last->pos + last->size > SVMTOOL_AV(avio_size)(file->pb)) return true;
    const bool is_stated = file->duration > 0 && file->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
    return is_stated && read_up_to + std::max(0.25, 3 * period) < static_cast<double>(file->duration) / AV_TIME_BASE;
  }

  /// Gives the decoder the next packet, or tells it that there is none.
  void feed() {
    const int status = SVMTOOL_AV(av_read_frame)(file, packet);
    if (status < 0) return finish(status != AVERROR_EOF ? reason_for(status) : ends_early() ? kCutOff : "");
    const double tick = av_q2d(file->streams[packet->stream_index]->time_base);
    const auto shown = static_cast<double>(std::max(packet->pts, packet->dts));
    read_up_to = std::max(read_up_to, (shown + static_cast<double>(packet->duration)) * tick);
    if (packet->stream_index == stream->index) {
      const bool is_whole = (static_cast<unsigned>(packet->flags) & unsigned{AV_PKT_FLAG_CORRUPT}) == 0;
      note(is_whole ? SVMTOOL_AV(avcodec_send_packet)(codec, packet) : AVERROR_INVALIDDATA);
    }
    SVMTOOL_AV(av_packet_unref)(packet);
  }

  /// A recording may start between two key frames, so faults before its first good frame are passed over.
  void note(int status) {
    if (status < 0 && start) finish(reason_for(status));
  }

  void finish(const std::string& why) {
    if (fault.empty()) fault = why;
    if (!std::exchange(has_ended, true)) SVMTOOL_AV(avcodec_send_packet)(codec, nullptr);
  }
};

VideoDecoder::VideoDecoder(const std::string& path, std::uint64_t max_pixels, std::size_t threads)
    : state_(std::make_unique<State>()) {
  State& video = *state_;
  video.open(path);
  SVMTOOL_AV(avformat_find_stream_info)(video.file, nullptr);
  const AVCodec* decoder = nullptr;
  const int index = SVMTOOL_AV(av_find_best_stream)(video.file, AVMEDIA_TYPE_VIDEO, -1, -1, &decoder, 0);
  if (index < 0) throw Error("the file holds no video that FFmpeg can decode");
  video.stream = video.file->streams[index];
  const AVCodecParameters& parameters = *video.stream->codecpar;
  const DecodeOptions limit{.max_pixels = max_pixels};
  if (parameters.width > 0) static_cast<void>(SizeGate(limit).check(parameters.width, parameters.height));
  if (const AVRational rate = SVMTOOL_AV(av_guess_frame_rate)(video.file, video.stream, nullptr); rate.num > 0)
    video.period = 1 / av_q2d(rate);

  video.codec = SVMTOOL_AV(avcodec_alloc_context3)(decoder);
  if (video.codec == nullptr || video.packet == nullptr || video.frame == nullptr) throw std::bad_alloc();
  SVMTOOL_AV(avcodec_parameters_to_context)(video.codec, &parameters);
  video.codec->thread_count = static_cast<int>(std::min<std::size_t>(threads, 16));
  video.codec->pkt_timebase = video.stream->time_base;
  video.codec->max_pixels = static_cast<std::int64_t>(std::min<std::uint64_t>(2 * max_pixels + 65536, INT_MAX));
  video.codec->err_recognition = AV_EF_EXPLODE;  // It would otherwise paint over damage.
  if (const int status = SVMTOOL_AV(avcodec_open2)(video.codec, decoder, nullptr); status < 0)
    throw Error("the video cannot be decoded: " + reason_for(status));
}

VideoDecoder::~VideoDecoder() = default;

bool VideoDecoder::next() {
  State& video = *state_;
  for (int status = 0; (status = SVMTOOL_AV(avcodec_receive_frame)(video.codec, video.frame)) != 0;) {
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) video.note(status);
    if (video.has_ended) return false;
    if (status == AVERROR(EAGAIN)) video.feed();
    if (status == AVERROR_EOF) return false;
  }
  const std::int64_t stamp = video.frame->best_effort_timestamp;
  const double time = stamp == AV_NOPTS_VALUE ? video.time + video.period
                                              : static_cast<double>(stamp) * av_q2d(video.stream->time_base);
  // Frames are stored out of order. After a gap in those that the decoder still held, their numbers would be wrong.
  const bool follows_gap = !video.fault.empty() && video.start && time - video.time > 1.5 * video.period;
  if (video.frame->decode_error_flags != 0 && video.start) video.finish(reason_for(AVERROR_INVALIDDATA));
  if (follows_gap || (video.frame->decode_error_flags != 0 && video.start)) {
    SVMTOOL_AV(avcodec_flush_buffers)(video.codec);
    return false;
  }
  video.time = time;
  video.start = video.start.value_or(time);
  return true;
}

cv::Mat VideoDecoder::pixels() {
  State& video = *state_;
  const AVFrame& frame = *video.frame;
  video.converter = SVMTOOL_SWS(sws_getCachedContext)(
      video.converter, frame.width, frame.height, static_cast<AVPixelFormat>(frame.format), frame.width, frame.height,
      AV_PIX_FMT_BGR24, SWS_BICUBIC, nullptr, nullptr, nullptr);
  if (video.converter == nullptr) throw Error("the video's colours cannot be converted");
  constexpr int kOne = 1 << 16;
  const int* matrix = SVMTOOL_SWS(sws_getCoefficients)(frame.colorspace);
  SVMTOOL_SWS(sws_setColorspaceDetails)
  (video.converter, matrix, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0, matrix, 1, 0, kOne, kOne);
  // The converter writes whole vectors, past the end of a row.
  const cv::Mat padded(frame.height + 1, (frame.width + 63) / 32 * 32, CV_8UC3);
  const std::array<std::uint8_t*, 4> planes{padded.data};
  const std::array<int, 4> strides{static_cast<int>(padded.step)};
  SVMTOOL_SWS(sws_scale)(video.converter, frame.data, frame.linesize, 0, frame.height, planes.data(), strides.data());
  return upright(padded(cv::Rect(0, 0, frame.width, frame.height)), orientation_of(*video.stream));
}

double VideoDecoder::time() const { return std::round(1e6 * (state_->time - state_->start.value_or(0))) / 1e6; }

const std::string& VideoDecoder::fault() const { return state_->fault; }

std::size_t VideoDecoder::expected_frames() const {
  const double seconds = static_cast<double>(state_->file->duration) / AV_TIME_BASE;
  return static_cast<std::size_t>(std::clamp(seconds / state_->period, 0.0, 1e12));
}

}  // namespace svmtool
