#include "features/conform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <unordered_map>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/readers.hpp"
#include "features/rows.hpp"
#include "image/band_meanings.hpp"
#include "svmtool/error.hpp"
#include "svmtool/image.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// Stands for a column of zeros, in a list of the columns to take.
constexpr std::size_t kZeros = SIZE_MAX;

Indices match_blocks(const FeatureSpace& given, const FeatureSpace& target) {
  const Subspace part = select_subspace(given, {target.name, target.descriptors()});
  require_same_settings(part.space, *target.extractor);
  Indices columns;
  for (std::size_t b = 0; b < part.offsets.size(); ++b) {
    for (std::size_t j = 0; j < part.space.blocks[b].size; ++j) columns.push_back(part.offsets[b] + j);
  }
  return columns;
}

Indices match_names(const FeatureSpace& given, const FeatureSpace& target, Observer& observer) {
  std::unordered_map<std::string, std::size_t> positions;
  for (std::size_t j = 0; j < given.columns.size(); ++j) positions[lower_case(given.columns[j])] = j;
  for (std::size_t j = 0; j < given.columns.size(); ++j) positions['=' + given.columns[j]] = j;  // Exact names first.
  Indices columns;
  for (const std::string& name : target.columns) {
    auto found = positions.find('=' + name);
    if (found == positions.end()) found = positions.find(lower_case(name));
    if (found == positions.end()) {
      throw Error(fmt::format("the column {} is missing", in_quotes(name)),
                  "the training data had the columns " + list_some(target.columns));
    }
    columns.push_back(found->second);
  }
  if (given.columns.size() > columns.size()) {
    observer.warning({fmt::format("left out {} that the training data did not have",
                                  count_of(given.columns.size() - columns.size(), "column"))});
  }
  return columns;
}

Indices match_positions(const FeatureSpace& given, const FeatureSpace& target, Observer& observer) {
  const bool both_sparse = given.first_index && target.first_index;
  const bool may_be_shorter = given.first_index && given.dimensions() < target.dimensions();
  // Numbered from 0 with nothing in column 0, libsvm text looks just like text that is numbered from 1.
  const bool off_by_one =
      both_sparse              ? given.first_index != target.first_index && given.dimensions() == target.dimensions()
      : given.first_index == 1 ? given.dimensions() + 1 == target.dimensions()
                               : target.first_index == 1 && given.dimensions() == target.dimensions() + 1;
  if (off_by_one || (given.dimensions() != target.dimensions() && !both_sparse && !may_be_shorter)) {
    throw Error(both_sparse ? fmt::format("its indices start at {}, but the training data's at {}", *given.first_index,
                                          *target.first_index)
                            : fmt::format("it has {}, but the training data had {}",
                                          count_of(given.dimensions(), "feature"), target.dimensions()),
                off_by_one
                    ? "libsvm text may be numbered from 0, as scikit-learn does, or from 1: say which in its first "
                      "line, as \"# Column indices are zero-based\" or \"# Column indices are one-based\""
                    : "give features of the same kind as the training data's");
  }
  if (may_be_shorter && !both_sparse && given.first_index == 1) {
    observer.warning({fmt::format("the indices end at {} of {}, and were taken to start at 1, not at 0",
                                  given.dimensions(), target.dimensions())});
  }
  Indices columns = all_indices(target.dimensions());
  std::size_t used = 0;
  for (std::size_t& column : columns) {
    if (both_sparse) column += *target.first_index - *given.first_index;  // Index 0 wraps, and so reads as zeros.
    if (column >= given.dimensions()) column = kZeros;
    used += column == kZeros ? 0 : 1;
  }
  if (used < given.dimensions()) {
    observer.warning({fmt::format("left out {} whose index the training data did not have",
                                  count_of(given.dimensions() - used, "feature"))});
  }
  return columns;
}

Indices match_columns(const FeatureSpace& given, const FeatureSpace& target, Observer& observer) {
  if (given.extractor && target.extractor) return match_blocks(given, target);
  if (given.descriptors().size() > 1 || target.descriptors().size() > 1) {
    throw Error("a table's weighted blocks cannot be matched with the unweighted blocks of images",
                "use the images themselves, or .features files, on both sides");
  }
  if (!given.columns.empty() && !target.columns.empty()) return match_names(given, target, observer);
  // Names that only count the columns say no more than the positions do.
  if (target.columns.size() > 1 && target.columns[0] != "0" && target.columns[0] != "f0") {
    observer.warning(
        {"the columns have no names, and were taken to be " + list_some(target.columns) + ", in that order"});
  }
  return match_positions(given, target, observer);
}

/// Features are comparable only if their bands were read in the same units, and in the same order.
void require_same_bands(const ExtractorSettings& have, const ExtractorSettings& want) {
  if (have.decode.follows_metadata != want.decode.follows_metadata && (have.scaled || want.scaled)) {
    throw Error("the scales and offsets of the bands were applied on one side, and not on the other",
                "give the pictures themselves, or extract and train again with this release");
  }
  const std::span own = named_part(have.decode.named_bands.names);
  const std::span other = named_part(want.decode.named_bands.names);
  if (std::ranges::equal(own, other) || std::ranges::find_first_of(own, other) == own.end()) return;
  throw Error(fmt::format("its pictures had the bands {}, not {}", list_some(own), list_some(other)),
              "give the pictures themselves, whose bands are matched by name");
}

void require_same_colours(const DecodeOptions& have, const DecodeOptions& want) {
  const int own = have.named_bands.colours;
  const int other = want.named_bands.colours;
  if (own == 0 || other == 0 || own == other || have.rgb_bands || want.rgb_bands) return;
  throw Error(own == 1 ? "its pictures were read as grey, not as RGB" : "its pictures were read as RGB, not as grey",
              "give the pictures themselves, whose bands are matched by name");
}

/// The `columns` of `vectors`. Sparse rows must be filled by ascending column, and they are: only libsvm text is
/// sparse, or becomes so by being widened, and its columns keep their order.
Vectors rearranged(const Vectors& vectors, const Indices& columns) {
  Indices places(vectors.cols(), kZeros);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (columns[j] != kZeros) places[columns[j]] = j;
  }
  const bool sparse = vectors.is_sparse() || suits_sparse(vectors.rows(), columns.size(), vectors.values().size());
  Vectors out = sparse ? Vectors::sparse(columns.size()) : Vectors(vectors.rows(), columns.size());
  out.resize_rows(0);  // The room stays.
  for (std::size_t i = 0; i < vectors.rows(); ++i) {
    out.resize_rows(i + 1);
    VectorsView(vectors).for_each(i, [&](std::size_t j, float value) {
      if (places[j] != kZeros) out.put(places[j], value);
    });
  }
  return out;
}

}  // namespace

void conform(Features& data, const FeatureSpace& target, Observer& observer) {
  const Indices columns = match_columns(data.space, target, observer);
  if (columns != all_indices(data.vectors.cols())) data.vectors = rearranged(data.vectors, columns);
  const bool are_images = data.space.extractor != nullptr;
  data.space = target;
  if (!are_images) data.space.extractor.reset();
  if (!data.space.extractor) identify_table_rows(data);
}

InSpace::InSpace(const Features& data, const FeatureSpace& target, Observer& observer) : original_(data) {
  data.validate();
  const FeatureSpace& own = data.space;
  if (own.extractor && target.extractor) require_same_settings(own, *target.extractor);
  if (own.blocks == target.blocks && own.columns == target.columns && own.first_index == target.first_index) return;
  conform(copy_.emplace(data), target, observer);
}

void require_same_settings(const FeatureSpace& stored, const ExtractorSettings& wanted) {
  const auto require = [](const char* setting, const std::string& have, const std::string& want) {
    if (have == want) return;
    throw Error(fmt::format("its features were extracted with `{0}` {1}, not `{0}` {2}", setting, have, want), "",
                {Diagnosis::OtherSettings, want, setting});
  };
  const ExtractorSettings& settings = *stored.extractor;
  if (std::ranges::count(stored.blocks, "rgb", &Block::name) > 0) {
    require("bins", std::to_string(settings.bins), std::to_string(wanted.bins));
  }
  if (settings.network && wanted.network) {
    const NetworkSettings& have = *settings.network;
    const NetworkSettings& want = *wanted.network;
    const auto identity = [](const NetworkSettings& network) {
      return fmt::format("{} (SHA-256 {})", printable(network.name), printable(network.sha256.substr(0, 12)));
    };
    if (have.sha256 != want.sha256 || have.shape != want.shape) {
      throw Error(
          fmt::format("its features come from the network {}, not {}{}", identity(have), identity(want),
                      have.sha256 == want.sha256 ? ", whose config.json or preprocessor_config.json differs" : ""),
          "", {Diagnosis::OtherSettings, printable(want.name), "network"});
    }
    if (have.adapters != want.adapters && !(have.adapters && want.adapters && *have.adapters == *want.adapters)) {
      throw Error(want.adapters ? "the model has tuned its network, so stored features do not suit it"
                                : "its features come from a tuned network",
                  "give the images themselves");
    }
    require("network_side", std::to_string(have.side), std::to_string(want.side));
    require("precision", precision_name(have.precision), precision_name(want.precision));
  }
  if (settings.bands > 0 && wanted.bands > 0 && settings.bands != wanted.bands)
    throw Error(fmt::format("its pictures had {}, not {}", count_of(settings.bands, "band"), wanted.bands));
  require_same_bands(settings, wanted);
  if (!has_only_bands(stored)) require_same_colours(settings.decode, wanted.decode);
  if (has_bands(stored) && (settings.tile == 1) != (wanted.tile == 1))
    require("tile", std::to_string(settings.tile), std::to_string(wanted.tile));
  const auto picked = [](const DecodeOptions& decode) {
    return decode.rgb_bands ? fmt::format("{}", fmt::join(*decode.rgb_bands, ",")) : "unset";
  };
  if (!has_only_bands(stored)) require("rgb_bands", picked(settings.decode), picked(wanted.decode));
  require("pages", pages_name(settings.decode.pages), pages_name(wanted.decode.pages));
  require("max_side", std::to_string(settings.decode.max_side), std::to_string(wanted.decode.max_side));
  for (const auto kind : {&IntensityRanges::integer, &IntensityRanges::floating}) {
    const std::optional<IntensityRange>& have = settings.decode.ranges.*kind;
    const std::optional<IntensityRange>& want = wanted.decode.ranges.*kind;
    if (!have || !want) continue;
    require("range", fmt::format("{},{}", have->low, have->high), fmt::format("{},{}", want->low, want->high));
  }
}

}  // namespace svmtool
