// The OME-TIFF specification numbers an image's planes by its DimensionOrder. Each TiffData element puts a run of those
// planes into consecutive directories, of this file or of the one that its UUID names.
#include "image/codecs/ome.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <pugixml.hpp>
#include <set>
#include <string>
#include <utility>

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "image/bands.hpp"
#include "image/codecs/tiff_image.hpp"

namespace svmtool {
namespace {

/// The children of that name, with or without a namespace's prefix.
std::vector<pugi::xml_node> ome_children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view own = child.name();
    if (own.substr(own.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node ome_child(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> all = ome_children(parent, name);
  return all.empty() ? pugi::xml_node() : all.front();
}

/// An integer attribute, clamped so that a product of three fits in 64 bits.
std::int64_t ome_number(pugi::xml_node node, const std::string& name, std::int64_t least) {
  return std::clamp<std::int64_t>(node.attribute(name.c_str()).as_llong(), least, 1'000'000);
}

/// The UUID of the file that a TiffData names, or else that file's name. Empty if it names none.
std::string file_of_planes(pugi::xml_node data) {
  const pugi::xml_node file = ome_child(data, "UUID");
  const std::string_view uuid = trim(file.child_value());
  return std::string(uuid.empty() ? file.attribute("FileName").value() : uuid);
}

/// What `file_of_planes` gives for this file. Without a UUID of its own, it is known only if no other file is named.
std::string own_file(pugi::xml_node root) {
  std::set<std::string> named;
  for (const pugi::xml_node image : ome_children(root, "Image")) {
    for (const pugi::xml_node data : ome_children(ome_child(image, "Pixels"), "TiffData"))
      named.insert(file_of_planes(data));
  }
  const std::string uuid(trim(root.attribute("UUID").value()));
  return named.size() == 1 && (uuid.empty() || !named.begin()->starts_with("urn:")) ? *named.begin() : uuid;
}

/// The planes of one image that lie in this file.
class OmePlanes {
 public:
  OmePlanes(pugi::xml_node pixels, const std::string& file, int samples) : pixels_(pixels) {
    const std::int64_t each = ome_child(pixels, "Channel").attribute("SamplesPerPixel").as_int(samples);
    channels_ = std::max<std::int64_t>(1, ome_number(pixels, "SizeC", 1) / std::max<std::int64_t>(1, each));
    std::string_view order = pixels.attribute("DimensionOrder").value();
    if (!std::ranges::is_permutation(order, std::string_view("XYZCT")) || !order.starts_with("XY")) order = "XYCZT";
    std::map<char, std::int64_t> steps;
    std::int64_t planes = 1;
    for (const char axis : order.substr(2)) {
      steps[axis] = planes;
      planes *= axis == 'C' ? channels_ : ome_number(pixels, std::string("Size") + axis, 1);
    }
    channel_step_ = steps['C'];

    const std::vector<pugi::xml_node> elements = ome_children(pixels, "TiffData");
    if (elements.empty()) runs_[0] = {0, planes};
    for (const pugi::xml_node data : elements) {
      if (const std::string named = file_of_planes(data); !named.empty() && named != file) continue;
      std::int64_t first = 0;
      for (const auto& [axis, step] : steps) first += step * ome_number(data, std::string("First") + axis, 0);
      const std::int64_t count = data.attribute("PlaneCount").as_llong(data.attribute("IFD").empty() ? planes : 1);
      if (count > 0) runs_[first] = {ome_number(data, "IFD", 0), count};
    }
  }

  /// The pixels in a plane, or 0 if this file holds none.
  [[nodiscard]] double area() const {
    return runs_.empty() ? 0 : static_cast<double>(ome_number(pixels_, "SizeX", 1) * ome_number(pixels_, "SizeY", 1));
  }

  [[nodiscard]] OmeSlice first_slice() const {
    const auto count = static_cast<std::size_t>(std::min<std::int64_t>(channels_, kMaxBands + 1));
    OmeSlice slice{std::vector<std::optional<std::size_t>>(count), BandMeanings(count)};
    const std::vector<pugi::xml_node> channels = ome_children(pixels_, "Channel");
    std::int64_t plane = runs_.empty() ? 0 : runs_.begin()->first;
    plane -= plane / channel_step_ % channels_ * channel_step_;
    for (std::size_t c = 0; c < count; ++c, plane += channel_step_) {
      if (c < channels.size()) slice.channels[c].name = trim(channels[c].attribute("Name").value());
      const auto after = runs_.upper_bound(plane);
      if (after == runs_.begin()) continue;
      const auto& [first, run] = *std::prev(after);
      if (plane - first < run.count) slice.directories[c] = static_cast<std::size_t>(run.directory + plane - first);
    }
    return slice;
  }

 private:
  struct Run {
    std::int64_t directory = 0;
    std::int64_t count = 0;
  };

  pugi::xml_node pixels_;
  std::int64_t channels_ = 1;
  std::int64_t channel_step_ = 1;
  std::map<std::int64_t, Run> runs_;  ///< Keyed by the first plane of each run.
};

}  // namespace

std::optional<OmeSlice> read_ome_slice(std::string_view description, int samples) {
  if (description.find("OME") == std::string_view::npos || description.find("SizeC") == std::string_view::npos)
    return std::nullopt;
  require_moderate_description(description);
  pugi::xml_document document;
  if (!document.load_buffer(description.data(), description.size())) return std::nullopt;
  const pugi::xml_node root = ome_child(document, "OME");
  const std::string file = own_file(root);
  std::optional<OmePlanes> chosen;
  for (const pugi::xml_node image : ome_children(root, "Image")) {
    OmePlanes planes(ome_child(image, "Pixels"), file, samples);
    if (!chosen || (planes.area() > 0 && planes.area() >= kPreviewRatio * chosen->area())) chosen = std::move(planes);
  }
  return chosen ? std::optional(chosen->first_slice()) : std::nullopt;
}

}  // namespace svmtool
