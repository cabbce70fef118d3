#pragma once

#include <cstddef>

// Bounds on what we read, well above real use, so that a damaged or hostile file is refused quickly.
// docs/formats.md lists them.
namespace svmtool {

constexpr std::size_t kMaxDimensions = 200'000;
constexpr std::size_t kMaxClasses = 10'000;
constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20U;
constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 20U;
constexpr int kMaxHeaderNesting = 16;
constexpr std::size_t kMaxWeightsBytes = std::size_t{4} << 30U;
constexpr std::size_t kMaxWorkbookBytes = std::size_t{512} << 20U;  ///< The size after unzipping.
constexpr int kMaxXmlNesting = 64;
constexpr std::size_t kMaxSheetCells = 100'000'000;
constexpr std::size_t kMaxFolderEntries = 20'000'000;
constexpr int kMaxBands = 4096;
constexpr int kMaxTile = 4096;
constexpr std::size_t kMaxMaskClasses = 1000;
constexpr std::size_t kMaxPixelClasses = 100;  ///< Classes of a segmentation, or kinds of counted objects.
constexpr std::size_t kMaxSamplesPerClass = 1'000'000;
constexpr std::size_t kMaxVertices = 50'000'000;
constexpr std::size_t kMaxCocoBytes = std::size_t{1} << 30U;
/// Squares of larger feature values would overflow single precision.
constexpr double kMaxFeatureMagnitude = 1e15;

}  // namespace svmtool
