#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/stop_signals.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/labelling_options.hpp"
#include "server/calls.hpp"
#include "server/desktop.hpp"
#include "server/http.hpp"
#include "server/site.hpp"
#include "svmtool/error.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/names.hpp"

namespace svmtool::cli {
namespace {

constexpr std::size_t kMaxRequestBytes = std::size_t{4} << 20U;

/// Serves `page` until Ctrl+C, and then calls `stopping`. `destination` says where the work goes.
void serve(const server::Page& page, const std::string& destination, const Arguments& arguments, Terminal& terminal,
           const std::function<void()>& stopping) {
  std::optional<server::Site> site;
  const auto wait = [&] {
    catch_stop_signals();
    terminal.print(site.value().address() + '\n');
    const bool opened = !arguments.has("--no-browser") && server::open_browser(site.value().invitation());
    terminal.note(fmt::format("{}; {}; Ctrl+C stops",
                              opened ? "that page is opening in your browser" : "open that address in a browser",
                              destination));
    while (keep_running(std::chrono::hours(1))) {
    }
    stopping();
  };
  server::serve_http({.port = static_cast<int>(arguments.whole_number("--port", 0, UINT16_MAX).value_or(0)),
                      .max_body_bytes = kMaxRequestBytes,
                      .bound = [&](int bound) { site.emplace(page, bound); },
                      .admit = [&](const server::HttpRequest& request) { return site.value().admit(request); },
                      .answer = [&](const server::HttpRequest& request) { return site.value().answer(request); },
                      .wait = wait});
}

OptionGroup painting_options() {
  return {"Painting",
          {{.flag = "--paint",
            .help = "Paint strokes on the pictures, to teach a class for every pixel. An overlay follows each stroke"},
           {"--task",
            Value::Text,
            "TASK",
            "segmentation (the default), or count: put a dot on every object instead",
            {"segmentation", "count"}},
           {"--masks", Value::Folder, "DIR",
            "Where the strokes are kept, as masks for train --masks (default: FOLDER-masks, or FOLDER-dots)"}}};
}

void run_painting(const Arguments& arguments, Terminal& terminal) {
  refuse_flags(arguments,
               {"--sheet", "--output", "--features", "--bins", "--max-side", "--range", "--pages", "--max-pixels",
                "--network", "--network-side", "--precision", "--path-column", "--label-column"},
               "with --paint, which saves only masks; svmtool train makes the model");
  PaintingSession session({arguments.operands().front(), read_load_options(arguments)}, terminal);
  serve(server::painting_page(session),
        "each stroke goes straight into " + printable(session.options().loading.regions.masks), arguments, terminal,
        [] {});
  terminal.note("to train on the masks:  " + printable(training_command(session)));
}

void run_label(const Arguments& arguments, Terminal& terminal) {
  static_cast<void>(arguments.whole_number("--port", 0, UINT16_MAX));  // A wrong one is refused before the long work.
  if (arguments.has("--paint")) return run_painting(arguments, terminal);
  refuse_flags(arguments, {"--task", "--masks"}, "without --paint");
  const LabellingOptions options = read_labelling_options(arguments);
  LabellingSession session(options, terminal);
  bool was_saving = false;
  serve(server::labelling_page(session, options), "each label goes straight into " + printable(options.sheet_path()),
        arguments, terminal, [&] { was_saving = session.status().saving; });

  if (session.status().saving) {
    was_saving = true;
    terminal.note("the model is still being saved; Ctrl+C once more gives that up");
    session.wait_until_saved();
  }
  const LabellingStatus status = session.status();
  terminal.note(fmt::format("{}: {} of {} pictures labelled; the same command goes on from there",
                            printable(options.sheet_path()), status.labelled, status.images));
  if (const std::optional<Error>& failure = status.save_failure) {
    const std::string cause = fmt::format("the model was not saved: {}", failure->what());
    if (was_saving) throw Error(cause, failure->advice(), failure->diagnosis());
    terminal.warning({cause});  // The page has shown this failure already.
  } else if (was_saving) {
    terminal.note(
        fmt::format("wrote {} and {}", printable(options.model_path()), printable(options.whole_sheet_path())));
  }
}

}  // namespace

Command label_command() {
  std::vector<OptionGroup> groups = labelling_groups(
      {"Labelling",
       {sheet_option(),
        {"--output", Value::File, "MODEL", "Where the page saves the model (default: beside the sheet)", {}, "-o"},
        {"--port", Value::Text, "N", "The port to listen on (default: any that is free)"},
        {.flag = "--no-browser", .help = "Only print the page's address"}}});
  groups.insert(groups.begin() + 1, painting_options());
  return {
      .name = "label",
      .summary = "Label a folder in the browser, and get a model from few labels",
      .description =
          "Opens a page that shows groups of look-alikes, and then the pictures most worth labelling, each with the "
          "model's guess. It estimates the error as you go, and at the end saves a model and the labels of the "
          "whole folder. With --paint you mark parts of the pictures instead: strokes for a segmentation, or dots for "
          "counting. Only this machine can reach the page, and no picture is changed.",
      .operands = {folder_operand()},
      .groups = groups,
      .examples = {{"Start, or go on where you left off", "photos"},
                   {"Without a download, and writing nothing into the folder",
                    "photos --features rich --sheet labels.csv"},
                   {"Paint a few strokes of each class, and watch the overlay", "slides --paint"},
                   {"Put a dot on each cell, to count them", "slides --paint --task count"},
                   {"On a server, reached by ssh -L 8040:127.0.0.1:8040", "photos --port 8040 --no-browser"}},
      .run = run_label,
      .common = {"--paint", "--task", "--masks", "--sheet", "--output", "--port", "--no-browser", "--features",
                 "--threads", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
