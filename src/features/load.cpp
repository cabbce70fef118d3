#include "features/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <system_error>
#include <utility>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/labels.hpp"
#include "data/readers/readers.hpp"
#include "data/sample.hpp"
#include "features/conform.hpp"
#include "features/feature_file.hpp"
#include "features/feature_space.hpp"
#include "features/pictures.hpp"
#include "features/rows.hpp"
#include "image/intensity.hpp"
#include "io/input_file.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/image.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"
#include "svmtool/network.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

Form data_form(const std::string& path, const ReadOptions& options) {
  std::error_code error;
  if (std::filesystem::status(path, error).type() == std::filesystem::file_type::not_found) {
    throw Error(fmt::format("{}: no such file or folder", printable(path)), kExpectedLayout);
  }
  return naming_file(path, [&] {
    const Form form = detect_form(path, options.encoding);
    if (form == Form::Image) throw Error("a single image is not a data set", kExpectedLayout);
    if (form == Form::Other) {
      throw Error("not a kind of data that svmtool reads",
                  "give a folder of class folders, a .csv or .tsv with a label column, libsvm text, .npy or .features");
    }
    return form;
  });
}

void check_options_suit(Form form, std::span<const std::string> paths, const LoadOptions& options) {
  for (const std::string& path : paths) {
    if (paths.size() == 1 || data_form(path, options) == Form::Features) continue;
    throw UsageError(fmt::format("several paths were given, but {} is not a .features file", printable(path)),
                     "give one folder or table; only .features files can be joined");
  }
  if (!options.labels_file.empty() && form != Form::Npy) throw UsageError("`labels_file` goes only with a .npy matrix");
  if (options.shard && form != Form::Folder && form != Form::Manifest) {
    throw UsageError("`shard` divides images: give a folder or a manifest");
  }
}

void require_use_of_network_options(const FeatureOptions& asked, const FeatureSpace& space) {
  if (network_of(space) != nullptr || !(asked.network || asked.network_side || asked.precision)) return;
  throw UsageError(
      fmt::format("the features {} use no network, so `network`, `network_side` and `precision` do not apply",
                  in_quotes(space.name)),
      "leave those out, or use `features` deep");
}

/// Fills the `rows` of `data` and of `readings` from `samples`, which are theirs.
void extract_rows(std::span<const Sample> samples, const Indices& rows, const LoadOptions& options, Features& data,
                  std::vector<Reading>& readings, Observer& observer) {
  const auto take = [&](Batch& batch) {
    for (std::size_t i = 0; i < batch.readings.size(); ++i) {
      const std::size_t row = rows[batch.first + i];
      std::ranges::copy(batch.vectors.row(i), data.vectors.row(row).begin());
      readings[row] = std::move(batch.readings[i]);
      if (!options.shard || !lacks_range(readings[row].seen, data.space.extractor->decode.ranges)) continue;
      throw Error(printable(data.samples[row].name()) +
                      " has more than 8 bits a sample, and shards must share one intensity range",
                  "", {Diagnosis::UnsharedRange});
    }
  };
  Extractor(data.space, options.features, options.target ? Unranged::FullScale : Unranged::Deferred)
      .extract(samples, take, observer);
}

/// Images deeper than 8 bits share one intensity range. Unless a model fixes it, it is known only once all have been
/// seen, and those images are then read again.
void extract_all(const LoadOptions& options, Features& data, Observer& observer) {
  std::vector<Reading> readings(data.samples.size());
  Indices rows = all_indices(readings.size());
  extract_rows(data.samples, rows, options, data, readings, observer);

  IntensityRanges seen;
  for (const Reading& reading : readings) seen = widest(seen, reading.seen);
  IntensityRanges& ranges = data.space.extractor->decode.ranges;
  if (!options.target && lacks_range(seen, ranges)) {
    Indices deep = rows;
    std::erase_if(deep, [&](std::size_t row) { return !lacks_range(readings[row].seen, ranges); });
    ranges = widest(ranges, rounded_up(seen));
    extract_rows(select(data.samples, deep), deep, options, data, readings, observer);
  }
  warn_of_unsuited_range(seen, ranges, observer);

  for (const std::size_t row : rows) {
    data.samples[row].content = readings[row].content;
    const std::optional<Error>& failure = readings[row].failure;
    if (failure) data.skipped.push_back({data.samples[row].name(), failure->what(), failure->advice()});
  }
  std::erase_if(rows, [&](std::size_t row) { return readings[row].failure.has_value(); });
  keep_rows(data, rows);
}

Features load_images(const std::string& path, Form form, const LoadOptions& options, Observer& observer) {
  if (options.target && !options.target->extractor) {
    throw Error(fmt::format("{} holds images, but the training data were a table of features", printable(path)),
                "give a table with the same columns, or train on the images or on their .features file");
  }
  Features data = extract_features(read_dataset(path, options, observer), options, observer);
  if (!data.samples.empty() || data.shard) return data;
  throw Error(fmt::format("{} has no readable images", printable(path)),
              form == Form::Manifest ? "a manifest's paths are relative to its own folder" : kExpectedLayout);
}

Features load_vectors(std::span<const std::string> paths, Form form, const LoadOptions& options, Observer& observer) {
  const std::string& path = paths.front();
  Features data;
  if (form == Form::Features) {
    data = merge_feature_files(paths, options.memory);
  } else {
    const std::string& labels_file = options.labels_file;
    std::vector<Sample> labelled;
    if (!labels_file.empty())
      labelled = naming_file(labels_file, [&] { return read_labels_file(labels_file, options.encoding, observer); });
    data = naming_file(path, [&] { return read_vectors(path, form, options, observer, std::move(labelled)); });
  }

  const FeatureOptions& asked = options.features;
  naming_file(path, [&] {
    if (options.target) {
      conform(data, *options.target, observer);
    } else if (data.space.extractor) {
      ExtractorSettings& stored = *data.space.extractor;
      ExtractorSettings wanted = asked.applied_to(stored);
      if (stored.network && asked.network) {
        const NetworkSettings named = choose_network(*asked.network, observer);
        wanted.network = {named.name,  named.revision,       named.sha256,
                          named.shape, wanted.network->side, wanted.network->precision};
      }
      require_same_settings(data.space, wanted);
      stored.network = wanted.network;  // The same weights may have moved.
    } else if (!asked.sets.empty() || asked.bins || asked.max_side || asked.range) {
      throw UsageError(printable(path) + " holds features already, not images", "", {Diagnosis::NotImages});
    }
  });
  require_use_of_network_options(asked, data.space);
  report_skipped(data.skipped, options.strict, observer);
  if (data.samples.empty()) throw Error(fmt::format("{} has no readable images", printable(path)), kExpectedLayout);
  return data;
}

/// "Cat" and "cat " are most likely one class, typed in two ways.
void warn_of_similar_classes(const Features& data, Observer& observer) {
  std::map<std::string, std::string> spellings;
  for (const std::string& name : number_classes(data.samples).classes) {
    const auto [first, is_new] = spellings.emplace(lower_case(numeric_class_name(trim(name))), name);
    if (is_new) continue;
    observer.warning(
        {fmt::format("{} and {} are treated as different classes", in_quotes(first->second), in_quotes(name))});
  }
}

}  // namespace

ExtractorSettings FeatureOptions::applied_to(ExtractorSettings settings) const {
  settings.bins = bins.value_or(settings.bins);
  settings.decode.max_side = max_side.value_or(settings.decode.max_side);
  settings.decode.max_pixels = max_pixels.value_or(settings.decode.max_pixels);
  if (range) settings.decode.ranges = {range, range};
  if (std::optional<NetworkSettings>& chosen = settings.network) {
    chosen->side = network_side.value_or(chosen->side);
    chosen->precision = precision.value_or(chosen->precision);
  }
  return settings;
}

FeatureSet FeatureOptions::joined_sets() const {
  std::vector<std::string> names;
  names.reserve(sets.size());
  for (const FeatureSet& set : sets) names.push_back(set.name);
  return parse_feature_set(names.empty() ? "rgb" : join(names, "+"));
}

FeatureSpace FeatureOptions::space(Observer& observer) const {
  const FeatureSet set = joined_sets();
  ExtractorSettings settings;
  if (set.has_network()) {
    settings.network = choose_network(network.value_or(kDefaultNetwork), observer);
    // Reducing a picture below the network's side would lose what that was raised to see.
    settings.decode.max_side = std::max(settings.decode.max_side, network_side.value_or(settings.network->side));
  }
  return image_space(set, applied_to(settings));
}

Features extract_features(Dataset images, const LoadOptions& options, Observer& observer) {
  Features data{options.target ? *options.target : options.features.space(observer)};
  if (!data.space.extractor) throw Error("the training data were a table of features, not images");
  require_use_of_network_options(options.features, data.space);
  if (options.target) require_same_settings(data.space, options.features.applied_to(*data.space.extractor));
  data.space.extractor = options.features.applied_to(*data.space.extractor);
  protect_pictures(images.samples, options.outputs);
  if (options.shard) data.shard = keep_shard(images, *options.shard);
  options.memory.require(images.samples.size(), data.space.dimensions());

  data.samples = std::move(images.samples);
  data.skipped = std::move(images.skipped);
  data.vectors = {data.samples.size(), data.space.dimensions()};
  extract_all(options, data, observer);
  report_skipped(data.skipped, options.strict, observer);
  return data;
}

Features load_features(const std::vector<std::string>& paths, const LoadOptions& options, Observer& observer) {
  if (paths.empty()) throw UsageError("no data were named");
  const Form form = data_form(paths.front(), options);
  check_options_suit(form, paths, options);
  Features data = form == Form::Folder || form == Form::Manifest ? load_images(paths.front(), form, options, observer)
                                                                 : load_vectors(paths, form, options, observer);
  throw_if_cancelled(observer);
  warn_of_similar_classes(data, observer);
  return data;
}

Features read_vectors(const std::string& path, Form form, const ReadOptions& options, Observer& observer,
                      std::vector<Sample> labelled) {
  if (form == Form::Features) return read_feature_file(path, options.memory);
  VectorTable table = form == Form::Table    ? read_feature_table(path, options, observer)
                      : form == Form::Libsvm ? read_libsvm(path, options, observer)
                                             : read_npy_table(path, std::move(labelled), options);
  Features data = table_features(std::move(table.samples), std::move(table.vectors));
  data.space.columns = std::move(table.columns);
  data.space.first_index = table.first_index;
  return data;
}

}  // namespace svmtool
