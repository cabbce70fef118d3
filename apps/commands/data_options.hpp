#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "commands/scene_options.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"

// The options that say what data to read, and how to turn it into features.
namespace svmtool::cli {

Operand data_operand();
/// The options for reading any table. `usual_part` is the default of --part, as the help gives it.
OptionGroup table_options(const std::string& usual_part);
/// `table_options`, and the options for labels and groups.
OptionGroup data_options(const std::string& usual_part = "train");
OptionGroup feature_options();
OptionGroup network_options();
/// For a command whose model has chosen the network already.
OptionGroup stored_network_options();
Option standardize_option();
Option max_pixels_option();

std::optional<int> read_int(const Arguments& arguments, const std::string& flag, int least, int most);
std::uint64_t read_seed(const Arguments& arguments);
std::size_t memory_budget(const Arguments& arguments);
std::vector<FeatureSet> read_feature_sets(const Arguments& arguments);
/// The feature sets for a command that trains no model, and so cannot tune the network.
std::vector<FeatureSet> read_frozen_sets(const Arguments& arguments);
void read_extractor_options(const Arguments& arguments, ExtractorOptions& options);
std::optional<Shard> read_shard(const Arguments& arguments);

void read_table_options(const Arguments& arguments, ReadOptions& options);
/// The words of the command line that say what DATA is.
std::vector<std::string> data_words(const Arguments& arguments);

/// Also makes sure that `outputs` can be written, and are none of the command's inputs. Only a command that `trains` a
/// model may tune its features.
LoadOptions read_load_options(const Arguments& arguments, std::vector<std::string> outputs = {}, bool trains = false);

/// `load_features`, with the reasons for skipping files in the words of the command line.
Features load_data(const std::vector<std::string>& paths, const LoadOptions& options, Terminal& terminal);

/// A line for each image that DATA names: its size, the time of its last change, and its path, with tabs between.
std::string image_list(const std::vector<std::string>& paths, const ReadOptions& options, Terminal& terminal);

/// Warns of options that need other features than `data` has.
void warn_of_idle_options(const Arguments& arguments, const Features& data, Terminal& terminal);

/// Whether --task names a task that learns from marks within images.
bool names_pixel_task(const Arguments& arguments);

}  // namespace svmtool::cli
