#include <fmt/format.h>

#include <climits>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cli/advice.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/detection_options.hpp"
#include "commands/result_options.hpp"
#include "commands/scene_options.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/mapping.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"
#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

namespace fs = std::filesystem;

struct Job {
  std::string image;
  std::string map;
};

/// A job for each image. Its `map` is only the image's path below its input folder, which `plan_jobs` completes.
std::vector<Job> list_inputs(const Arguments& arguments, Terminal& terminal) {
  std::vector<Job> images;
  for (const std::string& input : std::span(arguments.operands()).subspan(1)) {
    if (!fs::is_directory(input)) {
      images.push_back({input, fs::path(input).filename()});
      continue;
    }
    // Earlier maps are left out. So is all else in the output folder, if that lies below the input folder.
    const fs::path maps = fs::weakly_canonical(fs::path(*arguments.text("--output")) / "");
    const auto is_in_maps = [&](const fs::path& path) {
      return (fs::weakly_canonical(path) / "").string().starts_with((maps / "").string());
    };
    const bool has_own_maps = !is_in_maps(input);
    for (const Sample& sample : read_dataset(input, {.need_labels = false}, terminal).samples) {
      const fs::path path = sample.path;
      const bool is_ours = path.stem().extension() == ".map" || (has_own_maps && is_in_maps(path.parent_path()));
      if (!is_ours) images.push_back({sample.path, path.lexically_relative(input)});
    }
  }
  if (images.empty()) throw Error("there are no images to map");
  return images;
}

/// The output names the map of one image, or a folder for those of any number.
std::vector<Job> plan_jobs(const Arguments& arguments, Terminal& terminal) {
  std::vector<Job> jobs = list_inputs(arguments, terminal);
  const std::string output = *arguments.text("--output");
  if (fs::path(output).has_extension() && !fs::is_directory(output)) {
    if (jobs.size() > 1) arguments.refuse("--output", "a folder, since there are several images");
    refuse_flags(arguments, {"--overlays"}, "to one file: give that a name that ends in .png");
    return {{jobs.front().image, output}};
  }
  const char* ending = arguments.has("--label-images") ? ".png" : arguments.has("--overlays") ? ".map.png" : ".map.tif";
  // Maps lie side by side, unless images share a name. Then they get the images' sub-folders.
  std::set<fs::path> stems;
  for (const Job& job : jobs) stems.insert(fs::path(job.map).stem());
  std::map<std::string, std::string> taken;
  for (Job& job : jobs) {
    const fs::path below = job.map;
    job.map = output / fs::path(stems.size() < jobs.size() ? below : below.filename()).replace_extension(ending);
    if (const auto [first, is_new] = taken.emplace(job.map, job.image); !is_new) {
      throw UsageError(
          fmt::format("the maps of {} and {} would have one name", printable(first->second), printable(job.image)),
          "map them into different folders");
    }
  }
  for (const Job& job : jobs) {
    prepare_output_folder(fs::path(job.map).parent_path());
    check_output_path(job.map, arguments.operands());
    check_output_path(job.map, {&job.image, 1});
  }
  return jobs;
}

void run_map(const Arguments& arguments, Terminal& terminal) {
  MapOptions options;
  read_extractor_options(arguments, options);
  read_colour_options(arguments, options);
  options.tile = read_int(arguments, "--tile", 1, INT_MAX);
  options.stride = read_int(arguments, "--stride", 1, INT_MAX);
  options.abstention = read_abstention(arguments);
  options.label_image = arguments.has("--label-images");
  if (options.label_image) refuse_flags(arguments, {"--overlays"}, "with --label-images");
  const std::optional<std::string> objects = output_name(arguments, "--objects", {".csv"});
  options.lists_objects = objects.has_value();
  options.memory.bytes = memory_budget(arguments);
  const Format format = read_format(arguments);
  const Model model = load_model(arguments, options.memory);
  if (!arguments.has("--threshold")) refuse_flags(arguments, {"--positive"}, "without --threshold");
  require_support_for(options.abstention, model);

  std::vector<MapSummary> maps;
  const std::vector<Job> jobs = plan_jobs(arguments, terminal);
  if (objects) check_output_path(*objects, arguments.operands(), OutputKind::ObjectTable);
  for (const Job& job : jobs) {
    try {
      maps.push_back(draw_map(model, job.image, job.map, options, terminal));
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      if (jobs.size() == 1) throw;
      terminal.error(with_flags(error.what()), advice_for(error));
    }
  }
  if (objects && !maps.empty()) write_file(*objects, object_table(maps), OutputKind::ObjectTable);
  if (!maps.empty()) terminal.print(report(maps, format));
  if (maps.size() < jobs.size())
    throw Error(fmt::format("{} of {} images were not mapped", jobs.size() - maps.size(), jobs.size()));
}

}  // namespace

Command map_command() {
  return {
      .name = "map",
      .summary = "Classify every place of an image, and write the map",
      .description =
          "Gives every pixel a class, with a model from train --masks, and prints each class's area: in µm² or m² "
          "where the file knows its scale. With a model of tiles, it lays a grid of cells over the image, and gives "
          "each the class of the tile around its middle. A TIFF of any size is read in windows. A .tif map has the "
          "image's extent and projection: band 1 is the class, and band 2 the confidence in percent, unless it is the "
          "segmentation of an image with no place on Earth. A .png map is the image with the classes' colours over it, "
          "and a legend.",
      .operands = {{"MODEL", "A file from svmtool train"},
                   {"IMAGE", "An image, or a folder of them", /*repeats=*/true}},
      .groups = {{"Map",
                  {output_option("MAP", "NAME.tif or NAME.png; or a folder, which gets NAME.map.tif for each image"),
                   {.flag = "--overlays", .help = "Fill that folder with NAME.map.png instead"},
                   {.flag = "--label-images",
                    .help = "Write NAME.png with one channel, the image's size and the masks' own values, which any "
                            "program opens"},
                   {"--objects", Value::File, "FILE.csv",
                    "Also write the position and size of each connected object of each class"},
                   {"--stride", Value::Text, "N",
                    "The side of a cell in pixels. Half of it takes four times as long (default: the tile's side, or 1 "
                    "for a segmentation)"},
                   {"--tile", Value::Text, "N", "The side of the tile that the model sees (default: as in training)"},
                   format_option()}},
                 {"Colours (for an image that is unlike the model's training pictures)",
                  {rgb_bands_option(), range_option("as in training"), pages_option(), max_pixels_option()}},
                 abstention_options(),
                 threshold_options(),
                 stored_network_options()},
      .examples = {{"A mask for each image, and a table of their objects",
                    "cells.model images -o masks --label-images --objects objects.csv"},
                   {"A map for QGIS", "land.model scene.tif -o land.tif"},
                   {"A picture to look at, without what the model is unsure of",
                    "land.model scene.tif -o land.png --min-confidence 0.8"},
                   {"A model from colour tiles, on a scene of 13 bands",
                    "tiles.model scene.tif --rgb-bands 4,3,2 --range 0,2750 --stride 16 -o land.tif"}},
      .run = run_map,
      .common = {"--output", "--label-images", "--overlays", "--objects", "--tile", "--stride", "--format",
                 "--min-confidence", "--max-novelty", "--rgb-bands", "--force", "--threads", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
