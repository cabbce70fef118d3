#include "features/export.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string_view>
#include <unordered_map>

#include "base/hash.hpp"
#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/labels.hpp"
#include "data/targets.hpp"
#include "features/feature_file.hpp"
#include "features/feature_space.hpp"
#include "features/weighting.hpp"
#include "io/csv.hpp"
#include "io/npy.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"
#include "svmtool/vectors.hpp"

namespace svmtool {
namespace {

/// The format that the name of an output asks for.
OutputKind export_format(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".features") return OutputKind::Features;
  if (extension == ".csv" || extension == ".tsv") return OutputKind::FeatureTable;
  if (extension == ".libsvm" || extension == ".svm" || extension == ".txt") return OutputKind::LibsvmText;
  if (extension == ".npy") return OutputKind::Matrix;
  throw UsageError(fmt::format("the name {} does not say which format to write", printable(path)),
                   "end it with .features (svmtool's own), .csv, .tsv, .libsvm or .npy");
}

bool has_groups(std::span<const Sample> samples) {
  return std::ranges::any_of(samples, [](const Sample& sample) { return !sample.group.empty(); });
}

/// Row `i` with all its zeros.
Vectors dense_row(VectorsView features, std::size_t i) {
  Vectors row(0, features.cols);
  row.append(features.row_range(i, 1));
  return row;
}

void write_table(std::span<const Sample> samples, VectorsView features, std::span<const std::string> names,
                 char separator, OutputFile& file, Observer& observer) {
  const bool grouped = has_groups(samples);
  std::vector<std::string> header{"path", "label"};
  if (grouped) header.emplace_back("group");
  for (std::size_t j = 0; j < features.cols; ++j) header.push_back(names.empty() ? fmt::format("f{}", j) : names[j]);
  file.write(csv_line(header, separator));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    throw_if_cancelled(observer);
    std::string line = csv_cell(samples[i].path.empty() ? "" : samples[i].name()) + separator +
                       csv_cell(target_text(samples[i].target));
    if (grouped) line += separator + csv_cell(samples[i].group);
    const Vectors row = dense_row(features, i);
    for (const float value : row.values())
      fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}{}"), separator, value);
    file.write(line += '\n');
  }
}

/// Groups are numbered as they come, and a sample without one gets its own.
Indices group_numbers(std::span<const Sample> samples) {
  std::unordered_map<std::string_view, std::size_t> known;
  Indices numbers;
  std::size_t last = 0;
  for (const Sample& sample : samples) {
    std::size_t& number = known[sample.group];
    if (number == 0 || sample.group.empty()) number = ++last;
    numbers.push_back(number);
  }
  return numbers;
}

/// The target of each sample, as it starts a line of libsvm text.
std::vector<std::string> libsvm_targets(std::span<const Sample> samples, Observer& observer) {
  const TargetKind kind = target_kind(samples);
  if (!samples.empty()) require_targets(samples, kind);
  std::vector<std::string> targets(samples.size());
  if (kind == TargetKind::Number) {
    std::ranges::transform(samples, targets.begin(), target_text, &Sample::target);
  } else if (kind == TargetKind::Set) {
    const NumberedSets numbered = number_sets(samples);
    const std::vector<std::string> numbers = libsvm_labels(numbered.labels, observer);
    std::ranges::transform(numbered.sets, targets.begin(), [&](const std::vector<ClassId>& set) {
      return join(select(numbers, Indices(set.begin(), set.end())), ",");
    });
  } else {
    const Labels labels = number_classes(samples);
    targets = select(libsvm_labels(labels.classes, observer), Indices(labels.ids.begin(), labels.ids.end()));
  }
  return targets;
}

void write_libsvm(std::span<const Sample> samples, VectorsView features, std::size_t first_index,
                  const std::string& path, Observer& observer) {
  const std::vector<std::string> targets = libsvm_targets(samples, observer);
  const Indices groups = has_groups(samples) ? group_numbers(samples) : Indices();
  if (!groups.empty()) {
    observer.warning(
        {"the groups are written as qid, which scikit-learn reads and svm-train does not; "
         "`ignore_columns` leaves their column out"});
  }
  OutputFile file(path, OutputKind::LibsvmText);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    throw_if_cancelled(observer);
    std::string line = targets[i] + (groups.empty() ? "" : fmt::format(" qid:{}", groups[i]));
    // The first row has its first and last value even if they are 0, where that shows the numbering and the width.
    if (i == 0 && first_index == 0 && features.cols > 1 && dense_row(features, 0).row(0)[0] == 0) line += " 0:0";
    std::size_t end = 0;
    features.for_each(i, [&](std::size_t j, float value) {
      if (value == 0) return;
      fmt::format_to(std::back_inserter(line), FMT_COMPILE(" {}:{}"), j + first_index, value);
      end = j + 1;
    });
    if (i == 0 && end < features.cols) line += fmt::format(" {}:0", features.cols - 1 + first_index);
    // A row with neither a label nor a value must not be an empty line.
    if (line.empty()) line = fmt::format(" {}:0", first_index);
    file.write(line += '\n');
  }
  file.commit();
}

void write_npy(std::span<const Sample> samples, VectorsView features, const std::string& path) {
  OutputFile file(path, OutputKind::Matrix);
  file.write(npy_header(features.rows, features.cols));
  for (std::size_t i = 0; i < features.rows; ++i) file.write(bytes_of(dense_row(features, i).row(0)));
  commit_with_labels(file, path, samples);
}

/// Cuts the blocks of a feature file down to those that were asked for.
void keep_descriptors(Features& data, const FeatureOptions& asked) {
  if (asked.sets.empty()) return;
  const Subspace part = select_subspace(data.space, asked.joined_sets());
  if (part.space.blocks != data.space.blocks) {
    data.vectors = no_weighting(part).apply(data.vectors, all_indices(data.samples.size()), part);
  }
  data.space = part.space;
}

}  // namespace

std::vector<std::string> libsvm_labels(std::span<const std::string> classes, Observer& observer) {
  std::vector<std::string> numbers(classes.begin(), classes.end());
  const auto is_whole_number = [](const std::string& name) {
    const double value = parse_number(name).value_or(0.5);
    return std::abs(value) < 1e9 && value == std::floor(value) && numeric_class_name(name) == name;
  };
  if (std::ranges::all_of(classes, is_whole_number)) return numbers;
  std::vector<std::string> key;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    numbers[i] = std::to_string(i + 1);
    key.push_back(numbers[i] + " = " + printable(classes[i]));
  }
  observer.warning({"libsvm's labels are numbers, so the classes are written as " + join(key, ", ")});
  return numbers;
}

void commit_with_labels(OutputFile& matrix, const std::string& npy_path, std::span<const Sample> samples) {
  OutputFile labels(labels_path_for(npy_path), OutputKind::MatrixLabels);
  write_table(samples, Matrix<float>(samples.size(), 0), {}, ',', labels, Observer::none());
  OutputFile::commit_together({&matrix, &labels});
}

std::vector<std::string> feature_file_paths(const std::string& path) {
  if (export_format(path) == OutputKind::Matrix) return {path, labels_path_for(path)};
  return {path};
}

void save_features(const Features& data, const std::string& path, Observer& observer) {
  data.validate();
  throw_if_cancelled(observer);
  const OutputKind format = export_format(path);
  if (format == OutputKind::Features) return write_feature_file(data, path);

  const bool several = data.space.descriptors().size() > 1;
  const Subspace all = whole_space(data.space);
  const Indices rows = all_indices(data.samples.size());
  const Vectors weighted =
      (several ? fit_weighting(data.vectors, rows, all) : no_weighting(all)).apply(data.vectors, rows, all);
  if (format == OutputKind::LibsvmText) {
    write_libsvm(data.samples, weighted, data.space.first_index.value_or(1), path, observer);
  } else if (format == OutputKind::Matrix) {
    write_npy(data.samples, weighted, path);
  } else {
    const char separator = extension_of(path) == ".tsv" ? '\t' : ',';
    OutputFile file(path, format);
    write_table(data.samples, weighted, data.space.columns, separator, file, observer);
    file.commit();
  }
  if (!several) return;
  observer.warning(
      {"the blocks are weighted, with weights fitted on this DATA; a file from other images gets other weights"});
}

Features extract_to_file(const std::vector<std::string>& paths, const std::string& output, LoadOptions options,
                         Observer& observer) {
  std::ranges::transform(options.features.sets, options.features.sets.begin(), frozen_set);
  const OutputKind format = export_format(output);
  const bool is_weighted = format != OutputKind::Features;
  options.outputs = feature_file_paths(output);
  std::vector<std::string> inputs = paths;
  inputs.push_back(options.labels_file);
  inputs.push_back(options.regions.masks);
  // An output that is an input is the greater danger, so it is named first.
  for (const std::string& file : options.outputs) check_output_path(file, inputs);
  for (const std::string& file : options.outputs)
    check_output_path(file, {}, file == output ? format : OutputKind::MatrixLabels);
  if (is_weighted && options.shard && options.features.joined_sets().descriptors.size() > 1) {
    throw UsageError("each shard would get block weights of its own",
                     "write the shards as .features, and give them all to one extract");
  }
  if (is_weighted || !options.features.sets.empty())
    options.memory.work = [](const DataSize& size) { return 2 * size.bytes; };  // The vectors, and a changed copy.
  Features data = load_features(paths, options, observer);
  keep_descriptors(data, options.features);
  save_features(data, output, observer);
  return data;
}

}  // namespace svmtool
