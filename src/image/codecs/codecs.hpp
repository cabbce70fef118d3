#pragma once

#include <csetjmp>
#include <string_view>

#include "image/raster.hpp"
#include "image/size_gate.hpp"

// Every codec takes a whole file, passes the declared size through `gate` before it allocates, and returns the first
// frame. It throws an Error rather than invent a pixel, and it never prints.
namespace svmtool {

using Codec = Raster (*)(std::string_view bytes, SizeGate& gate);

/// The codec for a file's content. If there is none, throws an Error that says what the file is.
Codec codec_for(std::string_view bytes);

Raster decode_bmp(std::string_view bytes, SizeGate& gate);
Raster decode_gif(std::string_view bytes, SizeGate& gate);
Raster decode_heif(std::string_view bytes, SizeGate& gate);
Raster decode_jpeg(std::string_view bytes, SizeGate& gate);
Raster decode_png(std::string_view bytes, SizeGate& gate);
Raster decode_pnm(std::string_view bytes, SizeGate& gate);
Raster decode_tiff(std::string_view bytes, SizeGate& gate);
Raster decode_webp(std::string_view bytes, SizeGate& gate);

/// Decodes the page `number` of a TIFF, counted from 0.
Raster decode_tiff_page(std::string_view bytes, SizeGate& gate, std::size_t number);

// These formats start with two ordinary letters, so telling them from text takes a look at the header.
bool is_bmp(std::string_view head);
bool is_pnm(std::string_view head);

/// The way out of libjpeg and libpng, whose error callbacks must not return. An exception may not cross C code, so
/// the callback jumps back to `attempt`, whose caller throws.
class ErrorTrap {
 public:
  /// Whether `calls` ran to its end. The jump skips destructors, so `calls` must create no object that has one.
  template <class Calls>
  [[nodiscard]] bool attempt(const Calls& calls) {
    if (setjmp(landing_) != 0) return false;
    calls();
    return true;
  }

  /// Abandons the `attempt` that is under way.
  [[noreturn]] void jump_back() { std::longjmp(landing_, 1); }

 private:
  std::jmp_buf landing_{};
};

}  // namespace svmtool
