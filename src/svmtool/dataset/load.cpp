#include "svmtool/dataset/load.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "svmtool/dataset/conform.hpp"
#include "svmtool/dataset/extraction.hpp"
#include "svmtool/dataset/feature_file.hpp"
#include "svmtool/dataset/feature_table.hpp"
#include "svmtool/dataset/folder.hpp"
#include "svmtool/dataset/labels.hpp"
#include "svmtool/dataset/libsvm_text.hpp"
#include "svmtool/dataset/manifest.hpp"
#include "svmtool/dataset/npy_table.hpp"
#include "svmtool/dataset/shards.hpp"

namespace svmtool {
namespace {

Form data_form(const std::string& path) {
  std::error_code error;
  if (std::filesystem::status(path, error).type() == std::filesystem::file_type::not_found) {
    throw Error(fmt::format("{}: no such file or folder", printable(path)), kExpectedLayout);
  }
  return naming_file(path, [&] {
    const Form form = detect_form(path);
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
    if (paths.size() == 1 || data_form(path) == Form::Features) continue;
    throw UsageError(fmt::format("several paths were given, but {} is not a .features file", printable(path)),
                     "give one folder or table; only .features files can be joined");
  }
  if (!options.labels_file.empty() && form != Form::Npy) throw UsageError("--labels goes only with a .npy matrix");
  if (options.shard && form != Form::Folder && form != Form::Manifest) {
    throw UsageError("--shard divides images: give a folder or a manifest");
  }
}

Dataset load_images(const std::string& path, Form form, const LoadOptions& options, Observer& observer) {
  FeatureSpace space = options.target ? *options.target : options.features.space();
  if (!space.extractor) {
    throw Error(fmt::format("{} holds images, but the training data were a table of features", printable(path)),
                "give a table with the same columns, or train on the images or on their .features file");
  }
  space.extractor = options.features.applied_to(*space.extractor);
  ImageList images = form == Form::Folder ? list_class_folders(path, observer)
                                          : naming_file(path, [&] { return read_manifest(path, true, observer); });
  std::error_code ignored;
  for (const std::string& output : options.outputs) {
    if (!std::filesystem::exists(output, ignored)) continue;
    for (const Sample& sample : images.samples) check_not_an_input(output, sample.path);
  }
  const std::optional<Shard> shard = options.shard ? std::optional(keep_shard(images, *options.shard)) : std::nullopt;
  options.memory.require(images.samples.size(), space.dimensions());
  const MissingRange missing_range = options.target ? MissingRange::Default
                                     : shard        ? MissingRange::Refuse
                                                    : MissingRange::Fit;
  Dataset data = extract_dataset(std::move(images), std::move(space), missing_range, observer);
  data.shard = shard;
  return data;
}

Dataset load_vectors(std::span<const std::string> paths, Form form, const LoadOptions& options, Observer& observer) {
  const std::string& path = paths.front();
  const TableOptions table{.memory = options.memory};
  Dataset data;
  if (form == Form::Features) {
    data = merge_feature_files(paths, options.memory);
  } else if (options.labels_file.empty()) {
    data = naming_file(path, [&] { return read_vectors(path, form, table, observer); });
  } else {
    auto labels = naming_file(options.labels_file, [&] { return read_labels_file(InputFile(options.labels_file)); });
    data = naming_file(path, [&] { return read_npy_table(InputFile(path), std::move(labels), table); });
  }

  const FeatureOptions& asked = options.features;
  naming_file(path, [&] {
    if (options.target) {
      conform(data, *options.target, observer);
    } else if (data.space.extractor) {
      require_same_settings(data.space, asked.applied_to(*data.space.extractor));
    } else if (!asked.sets.empty() || asked.bins || asked.max_side || asked.range) {
      throw UsageError(printable(path) + " holds features already, not images",
                       "leave out --features, --bins, --max-side and --range");
    }
  });
  return data;
}

/// "Cat" and "cat " are most likely one class, typed in two ways.
void warn_of_similar_classes(const Dataset& data, Observer& observer) {
  std::map<std::string, std::string> spellings;
  for (const std::string& name : number_classes(data.samples).classes) {
    const auto [first, is_new] = spellings.emplace(lower_case(numeric_class_name(trim(name))), name);
    if (is_new) continue;
    observer.warning(
        fmt::format("{} and {} are treated as different classes", in_quotes(first->second), in_quotes(name)));
  }
}

}  // namespace

Extractor FeatureOptions::applied_to(Extractor extractor) const {
  extractor.bins = bins.value_or(extractor.bins);
  extractor.decode.max_side = max_side.value_or(extractor.decode.max_side);
  extractor.decode.max_pixels = max_pixels.value_or(extractor.decode.max_pixels);
  if (range) extractor.decode.ranges = {range, range};
  return extractor;
}

FeatureSpace FeatureOptions::space() const {
  std::vector<std::string> names;
  names.reserve(sets.size());
  for (const FeatureSet& set : sets) names.push_back(set.name);
  return image_space(parse_feature_set(names.empty() ? "rgb" : join(names, "+")), applied_to({}));
}

Dataset load_dataset(std::span<const std::string> paths, const LoadOptions& options, Observer& observer) {
  const std::string& path = paths.front();
  const Form form = data_form(path);
  check_options_suit(form, paths, options);
  Dataset data = form == Form::Folder || form == Form::Manifest ? load_images(path, form, options, observer)
                                                                : load_vectors(paths, form, options, observer);
  for (const Skipped& skipped : data.skipped) {
    observer.warning(fmt::format("skipped {}: {}", printable(skipped.path), printable(skipped.reason)));
  }
  if (options.strict && !data.skipped.empty()) {
    throw Error(fmt::format("cannot read {}: {}", printable(data.skipped[0].path), printable(data.skipped[0].reason)),
                fmt::format("repair or remove the {}, or leave out --strict", count_of(data.skipped.size(), "file")));
  }
  if (data.samples.empty() && !data.shard) {
    throw Error(fmt::format("{} has no readable images", printable(path)),
                form == Form::Manifest ? "a manifest's paths are relative to its own folder" : kExpectedLayout);
  }
  warn_of_similar_classes(data, observer);
  return data;
}

Dataset read_vectors(const std::string& path, Form form, const TableOptions& options, Observer& observer) {
  if (form == Form::Table) return read_feature_table(path, options, observer);
  const InputFile file(path);
  if (form == Form::Libsvm) return read_libsvm(file, options);
  if (form == Form::Npy) return read_npy_table(file, {}, options);
  return read_feature_file(file, options.memory);
}

}  // namespace svmtool
