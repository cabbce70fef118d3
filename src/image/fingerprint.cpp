#include "image/fingerprint.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

// Stored models and feature files hold fingerprints, so the bits that an image gets must never change.
namespace svmtool {
namespace {

constexpr int kThumbnailSide = 64;
constexpr int kWordBits = 64;
using WordValues = std::array<float, kWordBits>;

/// The lowest frequencies (x, y) with x > y that `is_wanted`, one for each bit of a word.
std::vector<cv::Point> lowest_frequencies(bool (*is_wanted)(cv::Point)) {
  std::vector<cv::Point> all;
  for (int x = 0; x < kThumbnailSide / 2; ++x) {
    for (int y = 0; y < x; ++y) {
      if (is_wanted({x, y})) all.emplace_back(x, y);
    }
  }
  std::ranges::stable_sort(all, {}, [](cv::Point frequency) { return frequency.dot(frequency); });
  all.resize(kWordBits);
  return all;
}

/// Halves the image until its sides are under twice the thumbnail's. That is several times as fast as averaging over
/// areas of any size, and leaves all later steps few pixels to read.
cv::Mat reduced(cv::Mat pixels) {
  const auto halved = [](int side) { return side >= 2 * kThumbnailSide ? side / 2 : side; };
  while (std::max(pixels.cols, pixels.rows) >= 2 * kThumbnailSide)
    cv::resize(pixels, pixels, {halved(pixels.cols), halved(pixels.rows)}, 0, 0, cv::INTER_LINEAR);
  return pixels;
}

cv::Mat_<float> grey_thumbnail(const cv::Mat& pixels) {
  cv::Mat grey;
  cv::cvtColor(pixels, grey, cv::COLOR_BGR2GRAY);
  grey.convertTo(grey, CV_32F);
  cv::resize(grey, grey, {kThumbnailSide, kThumbnailSide}, 0, 0,
             std::min(grey.cols, grey.rows) >= kThumbnailSide ? cv::INTER_AREA : cv::INTER_LINEAR);
  return grey;
}

/// The thumbnail less its mean, faded out towards the borders, which is where a crop changes it most.
cv::Mat_<float> hann_windowed(const cv::Mat& thumbnail) {
  static const cv::Mat window = [] {
    cv::Mat_<float> hann(kThumbnailSide, 1);
    for (int i = 0; i < kThumbnailSide; ++i)
      hann(i) = static_cast<float>(std::pow(std::sin(std::numbers::pi * (i + 0.5) / kThumbnailSide), 2));
    return cv::Mat(cv::repeat(hann, 1, kThumbnailSide).mul(cv::repeat(hann.t(), kThumbnailSide, 1)));
  }();
  cv::Mat centred = thumbnail - thumbnail.dot(window) / (kThumbnailSide * kThumbnailSide / 4.0);
  cv::multiply(centred, window, centred);
  return centred;
}

float word_median(WordValues values) {
  std::ranges::nth_element(values, values.begin() + kWordBits / 2);
  return values[kWordBits / 2];
}

std::uint64_t bits_above(const WordValues& values, float level) {
  std::uint64_t word = 0;
  for (const float value : values) word = word << 1U | (value > level ? 1U : 0U);
  return word;
}

/// Words 0 to 3, from the amplitudes of the Fourier transform, which a shift or a crop hardly changes. Each amplitude
/// is divided by the mean of those around it, so that only its accidental part is left.
///
/// Mirroring and transposing permute the amplitudes a, b, c, d at (x, y), (-x, y), (y, x) and (-y, x). So of the sums
/// a+b+c+d, a-b+c-d, a+b-c-d and a-b-c+d the first stays, and the others at most change sign. What a symmetric design
/// gives to all its parts ends up in the first alone. Returns false if the image has no such detail.
bool set_fourier_words(const cv::Mat_<float>& thumbnail, Fingerprint& print) {
  static const std::vector<cv::Point> frequencies = lowest_frequencies([](cv::Point at) { return at.y > 0; });
  constexpr int kReach = 16;
  constexpr float kMinAmplitude = 2;  // Rounding to 8 bits alone gives about this much.
  cv::Mat_<cv::Vec2f> spectrum;
  cv::dft(thumbnail, spectrum, cv::DFT_COMPLEX_OUTPUT);
  cv::Mat_<float> amplitudes(2 * kReach + 1, 2 * kReach + 1);
  for (int y = -kReach; y <= kReach; ++y) {
    for (int x = -kReach; x <= kReach; ++x) {
      const cv::Vec2f wave = spectrum((y + kThumbnailSide) % kThumbnailSide, (x + kThumbnailSide) % kThumbnailSide);
      amplitudes(y + kReach, x + kReach) = std::sqrt(wave.dot(wave));
    }
  }
  WordValues plain{};
  for (int bit = 0; bit < kWordBits; ++bit) plain[bit] = amplitudes(frequencies[bit] + cv::Point(kReach, kReach));
  if (word_median(plain) < kMinAmplitude) return false;

  cv::Mat_<float> around;
  cv::blur(amplitudes, around, {5, 5});
  const auto relative = [&](int x, int y) {
    return amplitudes(y + kReach, x + kReach) / (around(y + kReach, x + kReach) + 1e-3F);
  };
  std::array<WordValues, 4> sums{};
  for (int bit = 0; bit < kWordBits; ++bit) {
    const auto [x, y] = frequencies[bit];
    const auto [a, b, c, d] = std::array{relative(x, y), relative(-x, y), relative(y, x), relative(-y, x)};
    sums[0][bit] = a + b + c + d;
    sums[1][bit] = a - b + c - d;
    sums[2][bit] = a + b - c - d;
    sums[3][bit] = a - b - c + d;
  }
  for (int word = 0; word < 4; ++word) print[word] = bits_above(sums[word], word == 0 ? word_median(sums[0]) : 0);
  return true;
}

/// Words 4 and 5, from the cosine transform, which depends on where things lie and survives coarse compression. A bit
/// says only whether two coefficients have the same sign, since the signs themselves would reveal a rough copy of the
/// image. Mirroring flips both signs or neither, and transposing swaps the two words.
void set_cosine_words(const cv::Mat_<float>& thumbnail, Fingerprint& print) {
  static const std::vector<cv::Point> frequencies = lowest_frequencies([](cv::Point at) { return at.x % 4 < 2; });
  cv::Mat_<float> cosines;
  cv::dct(thumbnail, cosines);
  std::array<WordValues, 2> products{};
  for (int bit = 0; bit < kWordBits; ++bit) {
    const auto [x, y] = frequencies[bit];
    products[0][bit] = cosines(y, x) * cosines(y, x + 2);
    products[1][bit] = cosines(x, y) * cosines(x + 2, y);
  }
  print[4] = bits_above(products[0], 0);
  print[5] = bits_above(products[1], 0);
}

constexpr int kToneWord = 6;

/// The bytes of the last word, after those of the mean blue, green and red.
enum ToneByte { Contrast = 3, FlatPercent };

int tone_byte(const Fingerprint& print, int byte) { return static_cast<int>(print[kToneWord] >> 8 * byte & 255); }

std::uint64_t tone_of(const cv::Mat& pixels, const cv::Mat_<float>& thumbnail, const cv::Mat_<float>& windowed) {
  constexpr double kWindowLength = kThumbnailSide * 3 / 8.0;
  constexpr int kInner = kThumbnailSide - 1;
  const cv::Scalar means = cv::sum(pixels) / static_cast<double>(pixels.total());
  const cv::Mat steps = cv::abs(thumbnail(cv::Rect(0, 0, kInner, kInner)) - thumbnail(cv::Rect(1, 1, kInner, kInner)));
  const std::array levels{means[0], means[1], means[2], cv::norm(windowed) / kWindowLength,
                          100.0 * cv::countNonZero(steps < 0.1) / (kInner * kInner)};
  std::uint64_t word = 0;
  for (std::size_t byte = 0; byte < levels.size(); ++byte)
    word |= std::uint64_t{cv::saturate_cast<std::uint8_t>(levels[byte])} << 8 * byte;
  return word;
}

}  // namespace

Fingerprint fingerprint_of(const cv::Mat& pixels) {
  constexpr int kMinSide = 12;
  if (std::min(pixels.cols, pixels.rows) < kMinSide) return kFeatureless;
  const cv::Mat small = reduced(pixels);
  const cv::Mat_<float> thumbnail = grey_thumbnail(small);
  const cv::Mat_<float> windowed = hann_windowed(thumbnail);
  Fingerprint print{};
  if (!set_fourier_words(windowed, print)) return kFeatureless;
  set_cosine_words(windowed, print);
  print[kToneWord] = tone_of(small, thumbnail, windowed);
  return print;
}

bool is_plain(const Fingerprint& print) { return tone_byte(print, FlatPercent) > 50; }

bool have_one_tone(const Fingerprint& a, const Fingerprint& b) {
  const int most_levels = is_plain(a) && is_plain(b) ? 2 : 12;
  const auto gap = [&](int byte) { return std::abs(tone_byte(a, byte) - tone_byte(b, byte)); };
  const int contrast = std::max(tone_byte(a, Contrast), tone_byte(b, Contrast));
  return std::max({gap(0), gap(1), gap(2)}) <= most_levels && gap(Contrast) <= 1 + contrast * most_levels / 72;
}

int fingerprint_distance(const Fingerprint& a, const Fingerprint& b) {
  const auto differing = [&](int i, int j) { return std::popcount(a[i] ^ b[j]); };
  // Mirroring negates words 1 and 3, and transposing negates 2 and 3.
  const auto best_mirroring = [](int bits) { return std::min(bits, 2 * kWordBits - bits); };
  const int second = differing(2, 2);
  const int upright = second + best_mirroring(differing(1, 1) + differing(3, 3)) + differing(4, 4) + differing(5, 5);
  const int transposed = kWordBits - second + best_mirroring(differing(1, 1) + kWordBits - differing(3, 3)) +
                         differing(4, 5) + differing(5, 4);
  return differing(0, 0) + std::min(upright, transposed);
}

}  // namespace svmtool
