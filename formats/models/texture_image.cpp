#include "crashreel/formats/models/texture_image.hpp"

#include <fmt/core.h>
#include <png.h>

#include <array>
#include <bit>
#include <csetjmp>
#include <cstdio>
#include <memory>
#include <stdexcept>

// These need <cstdio> first.
#include <jerror.h>
#include <jpeglib.h>

#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

constexpr bool low_byte_first = std::endian::native == std::endian::little;

Image room_for_texture(long width, long height) {
  if (width > max_texture_side || height > max_texture_side || width < 1 || height < 1) {
    throw std::runtime_error(fmt::format("is {} by {} pixels, and the limit is {} each way", width,
                                         height, max_texture_side));
  }
  Image image;
  image.size = {static_cast<int>(width), static_cast<int>(height)};
  // With room for the mip levels, so that the pixels need not be copied.
  image.pixels.reserve(static_cast<std::size_t>(width * height * 4 / 3 + width + height));
  image.pixels.resize(static_cast<std::size_t>(width * height));
  return image;
}

Image decode_png_texture(std::string_view bytes) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, decltype(&png_image_free)> guard(&png, png_image_free);
  const auto check = [&](int success) {
    if (success == 0) throw std::runtime_error(fmt::format("is damaged ({})", +png.message));
  };
  check(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
  png.format = low_byte_first ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Image image = room_for_texture(png.width, png.height);
  check(png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr));
  return image;
}

// libjpeg reports an error by a long jump, so each step runs where no destructor is in its way.
class JpegDecoder {
 public:
  JpegDecoder() {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = &jump_;
    errors_.error_exit = [](j_common_ptr info) {
      std::longjmp(*static_cast<std::jmp_buf*>(info->client_data), 1);  // NOLINT(cert-err52-cpp)
    };
    // Left to itself, it fills the rest of a short file with grey.
    errors_.emit_message = [](j_common_ptr info, int /*level*/) {
      const int code = info->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER) info->err->error_exit(info);
    };
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&info_); }

  Image decode(std::string_view bytes) {
    step([&] {
      jpeg_create_decompress(&info_);
      jpeg_mem_src(&info_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
      jpeg_read_header(&info_, TRUE);
    });
    Image image = room_for_texture(info_.image_width, info_.image_height);
    info_.out_color_space = low_byte_first ? JCS_EXT_BGRA : JCS_EXT_ARGB;
    step([&] {
      jpeg_start_decompress(&info_);
      for (int y = 0; y < image.size.height; ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(image.canvas().row(y));
        jpeg_read_scanlines(&info_, &row, 1);
      }
    });
    return image;
  }

 private:
  template <class Step>
  void step(const Step& run) {
    if (setjmp(jump_) == 0) return run();  // NOLINT(cert-err52-cpp)
    std::array<char, JMSG_LENGTH_MAX> message{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), message.data());
    throw std::runtime_error(fmt::format("is damaged ({})", message.data()));
  }

  jpeg_decompress_struct info_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf jump_{};
};

}  // namespace

Image decode_texture_image(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return decode_png_texture(bytes);
  if (bytes.starts_with("\xff\xd8")) return JpegDecoder().decode(bytes);
  throw std::runtime_error("is neither PNG nor JPEG");
}

}  // namespace crashreel
