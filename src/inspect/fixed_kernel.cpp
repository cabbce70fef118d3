#include <fmt/compile.h>
#include <fmt/format.h>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/random.hpp"
#include "base/tokens.hpp"
#include "data/targets.hpp"
#include "features/conform.hpp"
#include "features/export.hpp"
#include "inspect/contents.hpp"
#include "io/npy.hpp"
#include "kernel/definiteness.hpp"
#include "kernel/gram.hpp"
#include "learning/scales.hpp"

namespace svmtool {
namespace {

/// Throws the search's own error if the kernel needs non-negative features, and some are negative.
void require_suitable_signs(const KernelType& type, VectorsView features) {
  if (type.needs_non_negative() && has_negative_value(features)) {
    KernelGrid grid{{&type}};
    adapt_to_negative_features(grid, Observer::none());
  }
}

/// The weighted features of some `rows` of `data`, which must be in the space of `fixed`.
Vectors weighted_rows(const FixedKernel::Contents& fixed, const Features& data, std::span<const std::size_t> rows) {
  Vectors features = fixed.weighting.apply(data.vectors, rows, whole_space(fixed.space));
  require_suitable_signs(*fixed.kernel.type, features);
  require_moderate_values({&fixed.kernel, 1}, features, data);
  return features;
}

/// How many rows of the kernel matrix are computed at a time.
std::size_t band_height(std::size_t columns) {
  constexpr std::size_t kBandValues = std::size_t{1} << 20U;
  return std::max(2 * PackedRows::kPanel, kBandValues / std::max<std::size_t>(1, columns));
}

bool names_npy(const std::string& path) { return extension_of(path) == ".npy"; }

/// A libsvm label for each sample of `data`: the number that its class has among the columns' `classes`, or its
/// own number.
std::vector<std::string> label_numbers(std::span<const std::string> classes, const Features& data, Observer& observer) {
  if (target_kind(data.samples) == TargetKind::Set)
    throw UsageError("svm-train takes one label for each sample, not sets of labels", "write the matrix as .npy");
  if (target_kind(data.samples) == TargetKind::Number) {
    std::vector<std::string> targets(data.samples.size());
    std::ranges::transform(data.samples, targets.begin(), target_text, &Sample::target);
    return targets;
  }
  const std::vector<std::string> numbers = libsvm_labels(classes, observer);
  double unused = 0;
  for (const std::string& number : numbers) unused = std::max(unused, parse_number(number).value_or(0) + 1);

  std::vector<std::string> labels;
  std::set<std::string> unknown;
  for (const Sample& sample : data.samples) {
    const std::optional<ClassId> id = find_class(classes, sample.label());
    if (!id) unknown.insert(sample.label());
    labels.push_back(id ? numbers[*id] : fmt::format("{}", unused));
  }
  if (!unknown.empty()) {
    observer.warning({fmt::format("classes that the training data does not have are written as {}: {}", unused,
                                  list_some(std::vector(unknown.begin(), unknown.end())))});
  }
  return labels;
}

/// `band` holds the rows of the matrix from `top` on.
void write_libsvm_band(const Matrix<float>& band, std::size_t top, std::span<const std::string> labels,
                       OutputFile& file) {
  std::vector<std::string> lines(band.rows());
  parallel_for(band.rows(), [&](std::size_t i) {
    fmt::memory_buffer line;
    fmt::format_to(fmt::appender(line), "{} 0:{}", labels[top + i], top + i + 1);
    for (std::size_t j = 0; j < band.cols(); ++j) {
      fmt::format_to(fmt::appender(line), FMT_COMPILE(" {}:{}"), j + 1, band(i, j));
    }
    line.push_back('\n');
    lines[i] = fmt::to_string(line);
  });
  for (const std::string& line : lines) file.write(line);
}

}  // namespace

void FixedKernelOptions::validate() const {
  const auto require_one = [](std::string_view setting, std::size_t count) {
    if (count <= 1) return;
    throw UsageError(fmt::format("`{}` takes one value here, since nothing is searched", setting), "",
                     {Diagnosis::NothingSearched});
  };
  require_one("kernel", grid.types.size());
  require_one("features", feature_sets.size());
  for (const auto& [parameter, values] : grid.given) require_one(info(parameter).name, values.size());
  grid.validate(/*any_beta=*/true);
  require_valid_mix(mix);
}

FixedKernel::FixedKernel(const Features& columns, const FixedKernelOptions& options) {
  options.validate();
  columns.validate();
  if (columns.samples.empty()) throw Error("there are no samples");
  const KernelType& type = *options.grid.types.front();
  const Subspace part = select_subspaces(columns.space, options.feature_sets).front();
  const Indices rows = all_indices(columns.samples.size());
  Contents fixed{.space = part.space,
                 .weighting = fit_weighting(columns.vectors, rows, part, options.mix, options.standardize),
                 .classes = number_classes(columns.samples).classes,
                 .seed = options.seed};
  fixed.columns = fixed.weighting.apply(columns.vectors, rows, part);
  require_suitable_signs(type, fixed.columns);
  fixed.kernel = usual_kernel(options.grid, type, data_unit(type.measure, fixed.columns, fixed.seed));
  require_moderate_values({&fixed.kernel, 1}, fixed.columns, columns);
  contents_ = std::make_shared<const Contents>(std::move(fixed));
}

const FeatureSpace& FixedKernel::space() const { return contents_->space; }

Definiteness FixedKernel::check(const Features& rows) const {
  const Indices chosen = Random(contents_->seed).sample(all_indices(rows.samples.size()), kMostCheckedSamples);
  const InSpace conformed(rows, space(), Observer::none());
  Definiteness found =
      check_definiteness(gram_matrix(contents_->kernel, weighted_rows(*contents_, conformed.get(), chosen)));
  found.samples = chosen.size();
  return found;
}

Matrix<float> FixedKernel::matrix(const Features& rows) const {
  const InSpace conformed(rows, space(), Observer::none());
  return gram_matrix(contents_->kernel, weighted_rows(*contents_, conformed.get(), all_indices(rows.samples.size())),
                     contents_->columns);
}

std::size_t FixedKernel::work_bytes(const DataSize& size) {
  const std::size_t checked = std::min(size.samples, kMostCheckedSamples);
  const std::size_t band = std::min(size.samples, band_height(size.samples)) * size.samples;
  // The features as read, weighted and packed, and a sample of them twice; then a band as text, or the eigenvalues'
  // matrices.
  return 5 * size.bytes + std::max(24 * band, 32 * checked * checked);
}

std::vector<std::string> FixedKernel::file_paths(const std::string& path) {
  return names_npy(path) ? feature_file_paths(path) : std::vector{path};
}

void FixedKernel::write(const Features& rows, const std::string& path, Observer& observer) const {
  const Contents& fixed = *contents_;
  const std::size_t height = band_height(fixed.columns.rows());
  const InSpace conformed(rows, fixed.space, observer);
  const Indices all = all_indices(rows.samples.size());
  const bool npy = names_npy(path);
  const std::vector<std::string> labels =
      npy ? std::vector<std::string>() : label_numbers(fixed.classes, rows, observer);

  OutputFile file(path, npy ? OutputKind::Matrix : OutputKind::KernelMatrix);
  if (npy) file.write(npy_header(all.size(), fixed.columns.rows()));
  Progress progress(observer, "writing the matrix", all.size());
  for (std::size_t top = 0; top < all.size(); top += height) {
    const auto some = std::span(all).subspan(top, std::min(height, all.size() - top));
    const Matrix<float> band = gram_matrix(fixed.kernel, weighted_rows(fixed, conformed.get(), some), fixed.columns);
    if (npy) {
      file.write(bytes_of(band.values()));
    } else {
      write_libsvm_band(band, top, labels, file);
    }
    progress.advance(band.rows());
  }
  npy ? commit_with_labels(file, path, rows.samples) : file.commit();
}

}  // namespace svmtool
