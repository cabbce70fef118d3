#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>
#include <variant>

#include "data/groups.hpp"
#include "data/readers/readers.hpp"
#include "data/regions/regions.hpp"
#include "data/spellings.hpp"
#include "data/targets.hpp"
#include "document/json.hpp"
#include "document/table.hpp"
#include "features/load.hpp"
#include "io/container.hpp"
#include "platform/files.hpp"
#include "report/parts.hpp"
#include "svmtool/report.hpp"

// What would be read of DATA, before any long work.
namespace svmtool {
namespace {

/// Images that are yet to be read, or samples that come with their vectors.
using Listed = std::variant<Dataset, Features>;

/// Adds what only a look at all samples shows: their groups, their features, and the files that are not there.
void add_overview(const Listed& listed, std::span<const Sample> samples, Account& account) {
  std::set<std::string_view> groups;
  for (const Sample& sample : samples) groups.insert(sample.group);
  groups.erase("");
  if (!groups.empty()) account.add(count_of(groups.size(), "group"));
  if (const auto* table = std::get_if<Features>(&listed)) {
    const std::string names = table->space.columns.empty() ? "" : ": " + list_some(table->space.columns);
    return account.add(count_of(table->vectors.cols(), "feature") + names);
  }
  std::set<std::string> absent;
  for (const Skipped& file : std::get<Dataset>(listed).skipped) absent.insert(file.path);
  for (const Sample& sample : samples) {
    std::error_code ignored;
    if (!std::filesystem::exists(sample.path, ignored)) absent.insert(sample.path);
  }
  if (absent.empty()) return;
  account.add(fmt::format("{} cannot be opened: {}", count_of(absent.size(), "path"),
                          list_some(std::vector(absent.begin(), absent.end()))));
}

/// A few samples that are spread evenly from the first to the last.
std::vector<Sample> example_samples(std::span<const Sample> samples) {
  const std::size_t count = std::min<std::size_t>(samples.size(), 6);
  std::vector<Sample> examples(count);
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t i = k * (samples.size() - 1) / std::max<std::size_t>(1, count - 1);
    examples[k] = samples[i];
    if (examples[k].row == 0) examples[k].row = i + 1;
  }
  return examples;
}

std::string listing_json(std::span<const Sample> samples, std::span<const std::string> facts) {
  OrderedJson object{{"samples", samples.size()},
                     {"summary", as_utf8(facts.front())},
                     {"classes", OrderedJson::object()},
                     {"inferences", names_json(facts.subspan(1))},
                     {"examples", OrderedJson::array()}};
  for (const auto& [name, count] : count_names(samples)) object["classes"][as_utf8(name)] = count;
  for (const Sample& sample : example_samples(samples)) {
    OrderedJson entry = location_json(sample);
    entry["label"] = std::holds_alternative<std::monostate>(sample.target) ? OrderedJson() : target_json(sample.target);
    entry["group"] = sample.group.empty() ? OrderedJson() : OrderedJson(as_utf8(sample.group));
    object["examples"].push_back(std::move(entry));
  }
  return json_text(object, 1);
}

std::string listing_text(const std::string& path, std::span<const Sample> samples, std::span<const std::string> facts) {
  std::string text = printable(path) + ": " + facts.front() + '\n';
  for (const std::string& fact : facts.subspan(1)) text += "- " + fact + '\n';
  const bool has_groups = std::ranges::any_of(samples, [](const Sample& sample) { return !sample.group.empty(); });
  Table examples{{"example", "label", has_groups ? "group" : ""}, "lll"};
  for (const Sample& sample : example_samples(samples))
    examples.rows.push_back({sample.name(), target_text(sample.target), sample.group});
  return text + '\n' + render(examples, Format::Table);
}

}  // namespace

std::optional<std::string> report_data(const std::string& path, const ReadOptions& options, Format format,
                                       Observer& observer) {
  require_format(format, {Format::Table, Format::Json}, "data");
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return std::nullopt;
  const Form form = naming_file(path, [&] {
    const bool is_model = !std::filesystem::is_directory(path, ignored) && kModelFile.matches(InputFile(path));
    return is_model ? Form::Other : detect_form(path, options);
  });
  if (form == Form::Other || (form == Form::Image && options.regions.masks.empty())) return std::nullopt;

  Account account(observer);
  Listed listed = options.regions.masks.empty() ? read_path(path, form, /*is_alone=*/true, {options}, account)
                                                : read_regions({&path, 1}, options, account);
  const std::span<Sample> samples = std::visit([](auto& data) { return std::span(data.samples); }, listed);
  if (options.need_labels && (options.targets || form != Form::Features)) settle_targets(samples, options.targets);
  settle_groups(samples, options, /*for_model=*/false, account);
  add_overview(listed, samples, account);
  const char* noun = std::holds_alternative<Dataset>(listed) ? noun_of(samples) : "sample";
  const std::vector<std::string> facts = account.take_facts(samples, noun, options.need_labels);
  return format == Format::Json ? listing_json(samples, facts) : listing_text(path, samples, facts);
}

}  // namespace svmtool
