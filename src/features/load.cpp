#include "features/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <span>
#include <system_error>
#include <utility>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "data/groups.hpp"
#include "data/readers/naming.hpp"
#include "data/regions/regions.hpp"
#include "data/targets.hpp"
#include "features/conform.hpp"
#include "features/feature_file.hpp"
#include "features/readings.hpp"
#include "features/rows.hpp"
#include "nn/hub.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

using Contents = std::variant<Dataset, Features>;

Form data_form(const std::string& path, const ReadOptions& options) {
  std::error_code error;
  if (std::filesystem::status(path, error).type() == std::filesystem::file_type::not_found) {
    throw Error(fmt::format("{}: no such file or folder", printable(path)), kExpectedLayout);
  }
  return naming_file(path, [&] {
    const Form form = detect_form(path, options);
    if (form == Form::Image)
      throw Error("a single image is not a data set, unless `masks` mark its classes", kExpectedLayout);
    if (form == Form::Other) {
      throw Error(
          "not a kind of data that svmtool reads",
          "give a folder of class folders, a .csv, .tsv, .xlsx, .ods or .jsonl table, libsvm text, .npy or .features");
    }
    return form;
  });
}

void check_options_suit(Form form, const ReadOptions& options) {
  if (!options.labels_file.empty() && form != Form::Npy) throw UsageError("`labels_file` goes only with a .npy matrix");
  const bool names_columns =
      !(options.label_column + options.group_column + options.path_column + options.worksheet).empty() ||
      !options.ignore_columns.empty() || !options.keep_columns.empty();
  if (form != Form::Table && (!options.images.empty() || (names_columns && options.labels_file.empty())))
    throw UsageError("`images`, `worksheet` and the names of columns go only with a table");
  if (form != Form::Table && form != Form::Folder && options.labels_file.empty()) choose_part({}, options);
}

Expected expected_by(const FeatureSpace* target) {
  return target == nullptr ? Expected() : Expected{target->dimensions(), target->columns, target->first_index};
}

Features features_of(VectorTable table) {
  Features data = table_features(std::move(table.samples), std::move(table.vectors));
  data.space.columns = std::move(table.columns);
  data.space.first_index = table.first_index;
  return data;
}

/// `labelled` are the samples of a .npy matrix, if they are known.
Contents read_file(const std::string& path, Form form, const ReadOptions& options, const Expected& expected,
                   Account& account, MatrixLabels labelled = {}) {
  if (form == Form::Features) return read_feature_file(path, options.memory);
  if (form == Form::Libsvm) return features_of(read_libsvm(path, options, expected, account.observer()));
  if (form == Form::Npy) return features_of(read_npy_table(path, std::move(labelled), options, expected));
  auto table = read_table(path, options, expected, account);
  if (auto* sheet = std::get_if<Dataset>(&table)) return std::move(*sheet);
  return features_of(std::get<VectorTable>(std::move(table)));
}

Contents read_one(const std::string& path, Form form, bool is_alone, const LoadOptions& options, Account& account) {
  if (!options.may_lack_columns) naming_file(path, [&] { check_options_suit(form, options); });
  return read_path(path, form, is_alone, options, account);
}

/// `options` with a tile size: by default the model's, or else one pixel for `bands` and more for other descriptors.
ReadOptions with_tile(const LoadOptions& options) {
  constexpr int kUsualTile = 32;
  ReadOptions reading = options;
  std::optional<int>& tile = reading.regions.tile;
  const int trained = options.target && options.target->extractor ? options.target->extractor->tile : 0;
  if (trained > 0 && tile && (*tile == 1) != (trained == 1))
    throw UsageError(fmt::format("the model was trained with `tile` {}", trained), "leave out `tile`");
  if (options.target && trained == 0 && !tile)
    throw UsageError("the model does not know a size of tiles", "give `tile`");
  const bool needs_image =
      !options.features.sets.empty() && options.features.joined_sets().descriptors != std::vector<std::string>{"bands"};
  tile = tile.value_or(trained > 0 ? trained : needs_image ? kUsualTile : 1);
  return reading;
}

/// The position among the paths of the folder or sheet that each image came from, by `Sample::name`.
using Sources = std::map<std::string, std::size_t>;

/// Keeps each file only as the last of `sources` has it. Returns the source of each.
Sources keep_latest_files(std::vector<Sample>& samples, const Indices& sources, Observer& observer) {
  std::vector<std::string> files;
  for (Sample sample : samples) {
    std::error_code ignored;
    sample.path = std::filesystem::weakly_canonical(std::filesystem::absolute(sample.path, ignored), ignored);
    files.push_back(sample.name());
  }
  const Indices rows = latest_rows(samples, files, sources);
  Sources kept;
  for (const std::size_t row : rows) kept[samples[row].name()] = sources[row];
  if (rows.size() < samples.size())
    observer.note(fmt::format("later data take the place of {}", count_of(samples.size() - rows.size(), "image")));
  samples = select(samples, rows);
  return kept;
}

/// Does what `keep_latest_files` does for copies under other names, which are known only once they have been read.
void keep_latest_copies(Features& data, const Sources& by_name, Observer& observer) {
  Indices sources(data.samples.size());
  std::ranges::transform(data.samples, sources.begin(), [&](const Sample& one) { return by_name.at(one.name()); });
  keep_rows(data, latest_rows(data.samples, content_keys(data.samples), sources));
  if (data.samples.size() < sources.size())
    observer.note(fmt::format("copies in later data take the place of {}",
                              count_of(sources.size() - data.samples.size(), "image")));
}

/// Folders and label sheets are joined by the names of their classes. With `later_wins`, it sets `sources`.
Contents read_all(std::span<const std::string> paths, const LoadOptions& options, Account& account, Sources& sources) {
  if (!options.regions.masks.empty()) return read_regions(paths, with_tile(options), account);
  const Form form = data_form(paths[0], options);
  const auto holds_features = [&](const std::string& path) { return data_form(path, options) == Form::Features; };
  if (form == Form::Features && std::ranges::all_of(paths.subspan(1), holds_features)) {
    naming_file(paths[0], [&] { check_options_suit(Form::Features, options); });
    return merge_feature_files(paths, options.memory, options.later_wins);
  }
  if (paths.size() == 1) return read_one(paths[0], form, /*is_alone=*/true, options, account);
  Dataset all;
  Indices positions;
  std::map<std::filesystem::path, const std::string*> given;
  for (const std::string& path : paths) {
    const Form own = data_form(path, options);
    const std::string* first = given.emplace(std::filesystem::canonical(path), &path).first->second;
    if (first != &path)
      throw UsageError(fmt::format("{} and {} are the same", printable(*first), printable(path)), "give it once");
    LoadOptions reading = options;
    reading.may_lack_columns = options.later_wins && given.size() > 1;
    Contents contents = read_one(path, own, /*is_alone=*/false, reading, account);
    auto* images = std::get_if<Dataset>(&contents);
    if (images == nullptr) {
      throw UsageError(fmt::format("several paths were given, but {} holds features", printable(path)),
                       "give folders and label sheets together, or .features files together");
    }
    std::ranges::move(images->samples, std::back_inserter(all.samples));
    std::ranges::move(images->skipped, std::back_inserter(all.skipped));
    positions.resize(all.samples.size(), given.size());
  }
  if (options.later_wins) sources = keep_latest_files(all.samples, positions, account.observer());
  return all;
}

/// Checks stored features against `options`, and brings them into the model's space if there is one.
void adopt_stored(Features& data, const LoadOptions& options, const std::string& path, Observer& observer) {
  const FeatureOptions& asked = options.features;
  if (options.shard) throw UsageError("`shard` divides images: give a folder or a label sheet");
  naming_file(path, [&] {
    if (options.target) {
      conform(data, *options.target, observer);
    } else if (data.space.extractor) {
      ExtractorSettings stored = *data.space.extractor;
      ExtractorSettings wanted = with_options(stored, asked);
      if (stored.network && asked.network) {
        const NetworkSettings named = choose_network(*asked.network, observer);
        wanted.network = {named.name,  named.revision,       named.sha256,
                          named.shape, wanted.network->side, wanted.network->precision};
      }
      require_same_settings(data.space, wanted);
      stored.network = wanted.network;  // The same weights may have moved.
      set_extractor(data.space, stored);
    } else if (!asked.sets.empty() || asked.bins || asked.max_side || asked.range || asked.rgb_bands || asked.pages) {
      throw UsageError(printable(path) + " holds features already, not images", "", {Diagnosis::NotImages});
    }
  });
  require_use_of_options(asked, data.space);
  report_skipped(data.skipped, options.strict, observer);
  if (!data.space.extractor) return;
  DecodeOptions decoding = data.space.extractor->decode;
  decoding.memory = options.memory.bytes;
  add_missing_fingerprints(data.samples, decoding, observer);
}

/// In folders of classes, an image with several labels has a copy in the folder of each.
void unite_copies(Features& data, Observer& observer) {
  const std::vector<std::string> contents = content_keys(data.samples);
  keep_rows(data, unite_labels(data.samples, contents));
  if (data.samples.size() == contents.size()) return;
  observer.note(fmt::format("copies in several folders are one picture with all their labels, which leaves {}",
                            count_of(data.samples.size(), "image")));
}

}  // namespace

Features load_features(const std::vector<std::string>& paths, const LoadOptions& options, Observer& observer) {
  if (paths.empty()) throw UsageError("no data were named");
  const std::string& path = paths.front();
  if (options.shard && options.targets == TargetKind::Set && data_form(path, options) == Form::Folder)
    throw UsageError("`shard` would part the copies of a picture that give it several labels", "give a label sheet");
  Account account(observer);
  Sources sources;
  Contents contents = read_all(paths, options, account, sources);
  const auto samples = std::visit([](auto& read) { return std::span(read.samples); }, contents);
  // The task of a feature file was settled when it was written.
  const bool is_stored = std::holds_alternative<Features>(contents) && data_form(path, options) == Form::Features;
  if (options.need_labels && (options.targets || !is_stored)) settle_targets(samples, options.targets);
  settle_groups(samples, options, options.target.has_value(), account);
  Features data;
  if (auto* images = std::get_if<Dataset>(&contents)) {
    if (options.target && !options.target->extractor) {
      throw Error(fmt::format("{} holds images, but the training data were a table of features", printable(path)),
                  "give a table with the same columns, or train on the images or on their .features file");
    }
    account.tell(paths, images->samples, noun_of(images->samples), options.need_labels);
    data = extract_features(std::move(*images), options, observer);
    if (!sources.empty()) keep_latest_copies(data, sources, observer);
    if (target_kind(data.samples) == TargetKind::Set && std::filesystem::is_directory(path))
      unite_copies(data, observer);
  } else {
    data = std::get<Features>(std::move(contents));
    account.add(count_of(data.vectors.cols(), data.vectors.is_sparse() ? "sparse feature" : "feature"));
    if (!data.samples.empty()) account.tell(paths, data.samples, data.noun(), options.need_labels);
    adopt_stored(data, options, path, observer);
  }
  throw_if_cancelled(observer);
  data.source = list_some(paths);
  if (!account.target_column.empty()) data.target_column = account.target_column;
  if (data.samples.empty() && !options.shard) throw Error(printable(path) + " has no readable images", kExpectedLayout);
  return data;
}

Contents read_path(const std::string& path, Form form, bool is_alone, const LoadOptions& options, Account& account) {
  if (form == Form::Folder) {
    return options.need_labels ? list_class_folders(path, options, !is_alone, account)
                               : list_images(path, account.observer());
  }
  MatrixLabels labelled;
  if (const std::string& file = options.labels_file; !file.empty())
    labelled = naming_file(file, [&] { return read_labels_file(file, options, account); });
  const Expected expected = expected_by(options.target ? &*options.target : nullptr);
  return naming_file(path, [&] { return read_file(path, form, options, expected, account, std::move(labelled)); });
}

Contents read_input(const std::string& path, Form form, const ReadOptions& options, const FeatureSpace& target,
                    Observer& observer) {
  if (form != Form::Table && options.part.value_or(Part::All) != Part::All)
    throw Error("here `part` chooses rows of a table", "name the part's own folder");
  if (form == Form::Folder) return list_images(path, observer);
  Account account(observer);
  Contents contents = read_file(path, form, options, expected_by(&target), account);
  const auto samples = std::visit([](const auto& data) { return std::span(data.samples); }, contents);
  account.tell({&path, 1}, samples, "row", /*labelled=*/false);
  return contents;
}

}  // namespace svmtool
