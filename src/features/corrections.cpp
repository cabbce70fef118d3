#include "features/corrections.hpp"

#include <algorithm>
#include <map>

#include "features/rows.hpp"

namespace svmtool {

Indices latest_rows(std::span<Sample> samples, std::span<const std::string> keys, const Indices& sources) {
  struct Latest {
    std::size_t source = 0;
    std::string group;
  };
  std::map<std::string_view, Latest> images;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Latest& latest = images[keys[i]];
    latest.source = std::max(latest.source, sources[i]);
    if (!samples[i].group.empty()) latest.group = samples[i].group;
  }
  Indices rows;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Latest& latest = images.at(keys[i]);
    if (sources[i] == latest.source) rows.push_back(i);
    if (samples[i].group.empty()) samples[i].group = latest.group;
  }
  return rows;
}

void keep_latest_contents(Features& data, const Indices& sources) {
  std::vector<std::string> contents(data.samples.size());
  std::ranges::transform(data.samples, contents.begin(), [](const Sample& one) { return std::to_string(one.content); });
  keep_rows(data, latest_rows(data.samples, contents, sources));
}

}  // namespace svmtool
