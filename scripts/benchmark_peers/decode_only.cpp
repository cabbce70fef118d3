// decode_only MAX_SIDE < PATHS: reads and decodes JPEGs on all cores, and throws the pixels away. No program that looks
// at the same pixels can be faster. Like svmtool, it decodes at the smallest scale that leaves MAX_SIDE pixels.
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

// This header needs <cstdio> before it.
#include <jpeglib.h>

namespace {

/// One thread's buffers, which serve all of its images. On a bad file, libjpeg prints the reason and exits.
class Decoder {
 public:
  void decode(const std::string& path, unsigned max_side) {
    read(path);
    jpeg_error_mgr errors{};
    jpeg_decompress_struct codec{.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&codec);
    jpeg_mem_src(&codec, bytes_.data(), bytes_.size());
    jpeg_read_header(&codec, TRUE);
    const unsigned side = std::max(codec.image_width, codec.image_height);
    codec.scale_num = 1;
    codec.scale_denom = 8;
    while (side / codec.scale_denom < std::min(side, max_side)) codec.scale_denom /= 2;
    if (codec.num_components == 3) codec.out_color_space = JCS_EXT_BGR;
    jpeg_start_decompress(&codec);

    const std::size_t stride = std::size_t{codec.output_width} * codec.output_components;
    pixels_.resize(stride * codec.output_height);
    rows_.resize(codec.output_height);
    for (std::size_t y = 0; y < rows_.size(); ++y) rows_[y] = &pixels_[y * stride];
    while (codec.output_scanline < codec.output_height) {
      jpeg_read_scanlines(&codec, &rows_[codec.output_scanline], codec.output_height - codec.output_scanline);
    }
    jpeg_destroy_decompress(&codec);
  }

 private:
  void read(const std::string& path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    bytes_.resize(std::max<std::streamoff>(file.tellg(), 0));
    file.seekg(0).read(reinterpret_cast<char*>(bytes_.data()), static_cast<std::streamsize>(bytes_.size()));
  }

  std::vector<unsigned char> bytes_;
  std::vector<JSAMPLE> pixels_;
  std::vector<JSAMPROW> rows_;
};

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto max_side = static_cast<unsigned>(std::stoul(argv[1]));
  std::ios::sync_with_stdio(false);
  std::vector<std::string> paths;
  for (std::string path; std::getline(std::cin, path);) paths.push_back(path);

  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(usable_cores());
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      Decoder decoder;
      for (std::size_t i = next++; i < paths.size(); i = next++) decoder.decode(paths[i], max_side);
    });
  }
}
