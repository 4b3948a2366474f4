#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "crashreel/formats/files/memory_cap.hpp"
#include "crashreel/formats/movies/movie_writer.hpp"
#include "crashreel/scenes/error.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
}

namespace crashreel {
namespace {

struct X264Setting {
  const char* preset;
  const char* crf;
};

X264Setting x264_setting(Quality quality) {
  if (quality == Quality::draft) return {"ultrafast", "25"};
  if (quality == Quality::best) return {"medium", "15"};
  return {"superfast", "20"};
}

// The stream depends on this number, so it follows the machine, not the cores that are free now.
int x264_threads() {
  return static_cast<int>(std::clamp(sysconf(_SC_NPROCESSORS_CONF) * 3 / 2, 2L, 8L));
}

// x264 otherwise spends a fifth of its time choosing these, and in a drawn picture's smooth motion
// it nearly always chooses the same. It still puts in its own key frames.
AVPictureType frame_type(std::int64_t index) {
  constexpr int key_interval = 250;
  constexpr int b_frames = 3;
  if (index % key_interval == 0) return AV_PICTURE_TYPE_NONE;
  return index % key_interval % (b_frames + 1) == 0 ? AV_PICTURE_TYPE_P : AV_PICTURE_TYPE_B;
}

// Owns a libav object, whose function for freeing takes the address of its pointer.
template <class Object>
std::shared_ptr<Object> owned(Object* object, void (*release)(Object**)) {
  if (object == nullptr) throw std::bad_alloc();
  return {object, [release](Object* held) { release(&held); }};
}

void close_container(AVFormatContext** container) {
  avio_closep(&(*container)->pb);
  avformat_free_context(*container);
}

class Mp4Writer final : public MovieWriter {
 public:
  Mp4Writer(const OutputFile& file, const MovieFormat& format)
      : file_(file), size_(format.size), sets_frame_types_(format.quality == Quality::standard) {
    av_log_set_level(AV_LOG_QUIET);
    open_encoder(format);
    open_container(format);
  }

  void add(const YcbcrImage& image) override {
    const auto frame = owned(av_frame_alloc(), av_frame_free);
    frame->format = AV_PIX_FMT_YUV420P;
    frame->width = size_.width;
    frame->height = size_.height;
    frame->pts = frames_++;
    if (sets_frame_types_) frame->pict_type = frame_type(frame->pts);
    for (std::size_t plane = 0; plane < image.planes.size(); ++plane) {
      frame->data[plane] = const_cast<std::uint8_t*>(image.planes[plane].data());
      frame->linesize[plane] = plane == 0 ? size_.width : size_.width / 2;
      // The buffer is wrapped, since libavcodec would otherwise copy it. x264 has its own copy by
      // the time `encode` returns.
      frame->buf[plane] = av_buffer_create(
          frame->data[plane], image.planes[plane].size(),
          [](void* /*opaque*/, std::uint8_t* /*data*/) {}, nullptr, AV_BUFFER_FLAG_READONLY);
      if (frame->buf[plane] == nullptr) throw std::bad_alloc();
    }
    encode(frame.get());
  }

  void finish() override {
    encode(nullptr);
    check_write(av_write_trailer(container_.get()));
    check_write(avio_closep(&container_->pb));
  }

 private:
  void check_write(int status) const {
    if (status < 0) file_.fail(AVUNERROR(status));
  }

  void check_encoder(int status) const {
    if (status >= 0) return;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
    av_strerror(status, cause.data(), cause.size());
    throw Error(fmt::format("cannot encode {}: {}", file_.path().string(), cause.data()),
                cure_for_memory_cap().value_or(
                    "Use a smaller --size, and a libavcodec that was built with libx264."));
  }

  void open_encoder(const MovieFormat& format) {
    const AVCodec* const codec = avcodec_find_encoder_by_name("libx264");
    if (codec == nullptr) check_encoder(AVERROR_ENCODER_NOT_FOUND);
    encoder_ = owned(avcodec_alloc_context3(codec), avcodec_free_context);
    encoder_->width = size_.width;
    encoder_->height = size_.height;
    encoder_->framerate = av_d2q(format.fps, 1'000'000);
    encoder_->time_base = av_inv_q(encoder_->framerate);
    encoder_->sample_aspect_ratio = {1, 1};
    encoder_->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder_->colorspace = AVCOL_SPC_BT709;
    encoder_->color_primaries = AVCOL_PRI_BT709;
    encoder_->color_trc = AVCOL_TRC_BT709;
    encoder_->color_range = AVCOL_RANGE_MPEG;
    encoder_->chroma_sample_location = AVCHROMA_LOC_CENTER;
    encoder_->thread_count = x264_threads();
    encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    const X264Setting setting = x264_setting(format.quality);
    check_encoder(av_opt_set(encoder_->priv_data, "preset", setting.preset, 0));
    check_encoder(av_opt_set(encoder_->priv_data, "crf", setting.crf, 0));
    check_encoder(avcodec_open2(encoder_.get(), codec, nullptr));
  }

  void open_container(const MovieFormat& format) {
    // Without "file:", a colon in a folder's name would be taken for a protocol.
    const std::string address = "file:" + file_.draft().string();
    AVFormatContext* container = nullptr;
    check_encoder(avformat_alloc_output_context2(&container, nullptr, "mp4", address.c_str()));
    container_ = owned(container, close_container);
    container->flags |= AVFMT_FLAG_BITEXACT;
    av_dict_set(&container->metadata, "comment", format.provenance.c_str(), 0);
    stream_ = avformat_new_stream(container, nullptr);
    if (stream_ == nullptr) throw std::bad_alloc();
    stream_->time_base = encoder_->time_base;
    stream_->avg_frame_rate = encoder_->framerate;
    check_encoder(avcodec_parameters_from_context(stream_->codecpar, encoder_.get()));
    check_encoder(av_opt_set(container->priv_data, "movflags", "+faststart", 0));
    check_write(avio_open(&container->pb, address.c_str(), AVIO_FLAG_WRITE));
    check_write(avformat_write_header(container, nullptr));
  }

  void encode(const AVFrame* frame) {
    check_encoder(avcodec_send_frame(encoder_.get(), frame));
    const auto packet = owned(av_packet_alloc(), av_packet_free);
    int status = 0;
    while ((status = avcodec_receive_packet(encoder_.get(), packet.get())) >= 0) {
      packet->duration = 1;  // Left at 0, the last frame would be cut from the movie.
      av_packet_rescale_ts(packet.get(), encoder_->time_base, stream_->time_base);
      check_write(av_interleaved_write_frame(container_.get(), packet.get()));
    }
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) check_encoder(status);
  }

  const OutputFile& file_;
  Size size_;
  bool sets_frame_types_;
  std::shared_ptr<AVCodecContext> encoder_;
  std::shared_ptr<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  std::int64_t frames_ = 0;
};

}  // namespace

MovieWriter* crashreel_new_movie_writer(const OutputFile& file, const MovieFormat& format) {
  return new Mp4Writer(file, format);
}

}  // namespace crashreel
