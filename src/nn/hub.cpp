#include "nn/hub.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <system_error>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "io/download.hpp"
#include "io/output_file.hpp"
#include "nn/safetensors.hpp"
#include "platform/system.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

constexpr const char* kConfigFile = "config.json";
constexpr const char* kPreprocessorFile = "preprocessor_config.json";
constexpr const char* kWeightsFile = "model.safetensors";
/// The file in which we record the SHA-256 that a download was checked against.
constexpr const char* kChecksumFile = "model.safetensors.sha256";

/// The revision and the checksums that a download must have. An empty field is taken from the hub.
struct Pin {
  std::string revision;
  std::string weights_sha256;
  std::string config_sha256;
  std::string weights_hash;  ///< The weights' `wide_hash`, which is far faster to check. Only `pins` have one.
};

std::map<std::string, Pin> pins() {
  return {
      {"facebook/dinov2-small",
       {"ed25f3a31f01632728cabb09d1542f84ab7b0056", "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        "1809f83e3bdb1609a501a610ad4a742f4fd8ae44d72ca4aa0df52d1f2ac8628d", "9cd59fdc76de6b014a6b7c7cdf7e45fa"}},
      {"facebook/dinov2-base",
       {"f9e44c814b77203eaa57a6bdbbd535f21ede1415", "d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841",
        "f7ff4cfa73d2f70647dbf6950541ad25d73082d54c2e7e9bded160c7656b2a70", "67064677de40e02a09f6af2ecc7b9deb"}},
      {"facebook/dinov2-with-registers-small",
       {"0d9846e56b43a21fa46d7f3f5070f0506a5795a9", "78e7f952c5af83cf6da38f08ff52b062bbe00c1adf39c4c7e0361969f27abae7",
        "ae98d74b7fc56b1138ce06940184aa886370b9b1686f9239d30eeb6ef1a2cb37", "a1869081771b0629787ef72cefc65a76"}}};
}

/// Returns an empty Pin if the network is not pinned.
Pin pin_of(const std::string& name) { return pins()[name]; }

bool is_hexadecimal(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// Whether `name` has the form "owner/network". Both parts go into a URL and a path.
bool is_hub_name(const std::string& name) {
  const std::vector<std::string> parts = split(lower_case(name), '/');
  return parts.size() == 2 && std::ranges::all_of(parts, [](const std::string& part) {
           return !part.empty() && part.size() <= 96 && part[0] != '.' &&
                  part.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == std::string::npos;
         });
}

void require_moderate_size(std::size_t bytes) {
  if (bytes > kMaxWeightsBytes)
    throw Error(fmt::format("it is larger than the limit of {}", format_size(kMaxWeightsBytes)));
}

std::string sha256_of_file(const fs::path& path) {
  return naming_file(path, [&] {
    const FileBytes file(path);
    require_moderate_size(file.view().size());
    return Sha256().add(file.view()).finish();
  });
}

Error damaged_copy(const fs::path& file, const std::string& found, const std::string& wanted) {
  return Error(
      fmt::format("{} is damaged: its SHA-256 is {}, not {}", printable(file.string()), found, printable(wanted)),
      "delete it, and it will be downloaded again");
}

/// The value of an environment variable, in which Hugging Face's tools let ~ stand for the home folder.
fs::path folder_in(const char* variable) {
  const std::string value = environment(variable);
  return value.starts_with("~/") ? environment("HOME") + value.substr(1) : value;
}

/// The SHA-256 that the weights in a snapshot had when they were downloaded: from our record, or from the name of the
/// file that Hugging Face's tools link to. Empty if neither says.
std::string recorded_sha256(const fs::path& snapshot) {
  std::error_code ignored;
  std::string sha256 = fs::read_symlink(snapshot / kWeightsFile, ignored).filename();
  if (sha256.empty()) std::ifstream(snapshot / kChecksumFile) >> sha256;
  return is_hexadecimal(sha256, 64) ? sha256 : "";
}

/// A network on the hub, and its folder in the cache that Hugging Face's own tools use.
class Repository {
 public:
  explicit Repository(const std::string& name) : name_(name) {
    if (!is_hub_name(name))
      throw UsageError(in_quotes(name) + " is neither a folder nor a name on the hub",
                       fmt::format("check the folder's path, or give a name like {}", kDefaultNetwork));
    fs::path cache = folder_in("HF_HUB_CACHE");
    if (cache.empty()) cache = folder_in("HUGGINGFACE_HUB_CACHE");
    if (cache.empty() && !folder_in("HF_HOME").empty()) cache = folder_in("HF_HOME") / "hub";
    if (cache.empty() && !cache_home().empty()) cache = cache_home() / "huggingface/hub";
    if (cache.empty()) throw Error("there is no folder to keep networks in", "set HOME or HF_HOME");
    folder_ = fs::absolute(cache) / ("models--" + join(split(name, '/'), "--"));
  }

  /// Returns the folder of the revision, with its files in it.
  [[nodiscard]] fs::path fetch(Pin pin, Observer& observer) const {
    if (!pin.revision.empty() && !is_hexadecimal(pin.revision, 40))
      throw Error(in_quotes(pin.revision) + " is no revision on the hub");
    if (const std::optional<fs::path> copy = cached(pin)) return *copy;
    for (const char* variable : {"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}) {
      if (std::ranges::count(std::array{"1", "on", "yes", "true"}, lower_case(environment(variable))) == 0) continue;
      throw Error(fmt::format("{} is neither a folder nor in {}, and {} is set", name_,
                              printable(folder_.parent_path().string()), variable),
                  "", {Diagnosis::NoWeights, name_});
    }
    const FileLock lock = wait_for_turn(observer);
    if (const std::optional<fs::path> copy = cached(pin)) return *copy;

    // The small file comes first, so that a network that we cannot run is refused before the large one.
    const bool latest = pin.revision.empty();
    const std::string config = get_config(pin, observer);
    naming_file(name_, [&] { parse_network_config(config); });
    const std::optional<std::string> preprocessor = get_preprocessor(pin, observer);
    fs::path snapshot = folder_ / "snapshots" / pin.revision;
    make_writable_folder(snapshot);
    if (std::error_code ignored; !fs::exists(snapshot / kWeightsFile, ignored))
      get_weights(pin, snapshot / kWeightsFile, observer);
    if (preprocessor) write_file(snapshot / kPreprocessorFile, *preprocessor);
    write_file(snapshot / kConfigFile, config);
    if (latest) {
      make_writable_folder(folder_ / "refs");
      write_file(folder_ / "refs/main", pin.revision);
    }
    return snapshot;
  }

 private:
  /// The folder of the pinned revision; or else of the latest that the cache has, unless that has other weights.
  [[nodiscard]] std::optional<fs::path> cached(const Pin& pin) const {
    std::string latest;
    std::ifstream(folder_ / "refs/main") >> latest;
    for (const std::string& revision : {pin.revision, latest}) {
      const fs::path snapshot = folder_ / "snapshots" / revision;
      std::error_code ignored;
      if (!is_hexadecimal(revision, 40) || !fs::exists(snapshot / kConfigFile, ignored) ||
          !fs::exists(snapshot / kWeightsFile, ignored))
        continue;
      if (revision == pin.revision || pin.revision.empty() ||
          sha256_of_file(snapshot / kWeightsFile) == pin.weights_sha256)
        return snapshot;
    }
    return std::nullopt;
  }

  /// The lock spares a second download. Files appear whole, so on a file system without locks nothing else is lost.
  [[nodiscard]] FileLock wait_for_turn(Observer& observer) const {
    const fs::path locks = folder_.parent_path() / ".locks" / folder_.filename();
    make_writable_folder(locks);
    bool first = true;
    return FileLock(locks / "svmtool.lock", [&] {
      if (std::exchange(first, false)) observer.note("waiting for another run, which is downloading " + name_);
      throw_if_cancelled(observer);
      return true;
    });
  }

  [[nodiscard]] std::string url_of(const Pin& pin, const char* file) const {
    std::string endpoint = environment("HF_ENDPOINT").empty() ? "https://huggingface.co" : environment("HF_ENDPOINT");
    if (endpoint.ends_with('/')) endpoint.pop_back();
    return fmt::format("{}/{}/resolve/{}/{}", endpoint, name_, pin.revision.empty() ? "main" : pin.revision, file);
  }

  template <class Action>
  auto downloading(const std::string& url, const Action& action) const {
    try {
      return action();
    } catch (const HttpRefusal& error) {
      throw Error(fmt::format("{} is no folder, and the hub does not give {}: {}", name_, printable(url), error.what()),
                  "check the name; a network must be public, and have a single model.safetensors");
    } catch (const Error& error) {
      throw Error(fmt::format("cannot download {}: {}", printable(url), error.what()),
                  error.advice().empty() ? "check the connection and try again" : error.advice(),
                  {Diagnosis::NoWeights, name_});
    }
  }

  static HttpHeaders download_text(const std::string& url, std::string& text, Observer& observer) {
    const auto take = [&](std::string_view piece, std::size_t /*total*/) {
      if ((text += piece).size() > kMaxHeaderBytes) throw Error("it is longer than the limit of 1 MiB");
    };
    return download(url, take, observer);
  }

  /// Downloads preprocessor_config.json, if there is one. Pinned networks need none: they take ImageNet's means.
  std::optional<std::string> get_preprocessor(const Pin& pin, Observer& observer) const {
    if (!pin_of(name_).revision.empty()) return std::nullopt;
    const std::string url = url_of(pin, kPreprocessorFile);
    return downloading(url, [&]() -> std::optional<std::string> {
      std::string text;
      try {
        download_text(url, text, observer);
      } catch (const HttpRefusal& refusal) {
        if (refusal.status == 404) return std::nullopt;
        throw;
      }
      parse_preprocessor_config(text);
      return text;
    });
  }

  /// Downloads config.json, and sets the revision of `pin` if it has none.
  std::string get_config(Pin& pin, Observer& observer) const {
    const std::string url = url_of(pin, kConfigFile);
    return downloading(url, [&] {
      std::string text;
      HttpHeaders headers = download_text(url, text, observer);
      if (pin.revision.empty()) pin.revision = headers["x-repo-commit"];
      if (!is_hexadecimal(pin.revision, 40)) throw Error("the server does not name its revision");
      if (!pin.config_sha256.empty()) require_checksum(Sha256().add(text).finish(), pin.config_sha256);
      return text;
    });
  }

  void get_weights(const Pin& pin, const fs::path& path, Observer& observer) const {
    const std::string url = url_of(pin, kWeightsFile);
    OutputFile file(path);
    const std::string sha256 = downloading(url, [&] {
      Sha256 checksum;
      std::size_t done = 0;
      const auto take = [&](std::string_view piece, std::size_t total) {
        if (done == 0) {
          observer.note(fmt::format("downloading {}{} to {}", name_,
                                    total > 0 ? fmt::format(", {} MB,", total / 1'000'000) : "",
                                    printable(folder_.string())));
        }
        require_moderate_size(std::max(total, done += piece.size()));
        checksum.add(piece);
        file.write(piece);
        observer.progress("downloading", done, std::max(done, total));
      };
      HttpHeaders headers = download(url, take, observer);
      // The hub gives the SHA-256 of a large file as its tag, in quotes.
      std::string tag = headers[headers.contains("x-linked-etag") ? "x-linked-etag" : "etag"];
      std::erase(tag, '"');
      if (pin.weights_sha256.empty() && !is_hexadecimal(tag, 64))
        throw Error("the server gives no SHA-256 to check it by");
      std::string found = checksum.finish();
      require_checksum(found, pin.weights_sha256.empty() ? tag : pin.weights_sha256);
      return found;
    });
    write_file(path.parent_path() / kChecksumFile, sha256 + '\n');
    file.commit();
  }

  static void require_checksum(const std::string& found, const std::string& wanted) {
    if (found != wanted)
      throw Error(fmt::format("its SHA-256 checksum is {}, not {}, so it was not kept", found, printable(wanted)));
  }

  std::string name_;
  fs::path folder_;
};

struct Location {
  std::string name;
  fs::path folder;
  bool on_hub = false;
};

Location locate(const std::string& name, Observer& observer) {
  std::error_code ignored;
  if (fs::is_regular_file(name, ignored))
    throw UsageError(printable(name) + " is a file", "give the folder that holds config.json and model.safetensors");
  if (!fs::is_directory(name, ignored)) return {name, Repository(name).fetch(pin_of(name), observer), true};
  for (const char* file : {kConfigFile, kWeightsFile}) {
    if (fs::exists(fs::path(name) / file, ignored)) continue;
    throw Error(
        fmt::format("{} has no {}", printable(name), file),
        "a network's folder holds config.json and model.safetensors, as save_pretrained of transformers writes them");
  }
  return {fs::canonical(name), fs::canonical(name)};
}

NetworkSettings settings_of(const Location& location) {
  const std::string config = location.folder / kConfigFile;
  const std::string text = naming_file(config, [&] { return InputFile(config).read_up_to(0, kMaxHeaderBytes + 1); });
  NetworkSettings settings{.name = location.name,
                           .shape = naming_file(config, [&] { return parse_network_config(text); })};
  settings.side = kUsualPatches * static_cast<int>(settings.shape.patch);
  if (location.on_hub) settings.revision = location.folder.filename();

  const Pin pin = pin_of(location.name);
  const std::string preprocessor = location.folder / kPreprocessorFile;
  if (std::error_code ignored; pin.revision.empty() && fs::exists(preprocessor, ignored)) {
    settings.shape.standardisation = naming_file(preprocessor, [&] {
      return parse_preprocessor_config(InputFile(preprocessor).read_up_to(0, kMaxHeaderBytes + 1));
    });
  }
  const std::string found = Sha256().add(text).finish();
  if (!pin.revision.empty() && settings.revision == pin.revision && found != pin.config_sha256)
    throw damaged_copy(config, found, pin.config_sha256);
  settings.sha256 = pin.weights_sha256;
  if (settings.sha256.empty() && location.on_hub) settings.sha256 = recorded_sha256(location.folder);
  if (settings.sha256.empty()) settings.sha256 = sha256_of_file(location.folder / kWeightsFile);
  return settings;
}

}  // namespace

bool are_pinned_weights(std::string_view bytes, const std::string& sha256) {
  return std::ranges::any_of(pins(), [&](const auto& entry) {
    return entry.second.weights_sha256 == sha256 && entry.second.weights_hash == wide_hash(bytes);
  });
}

NetworkWeights::NetworkWeights(const NetworkSettings& settings, const std::optional<std::string>& elsewhere,
                               Observer& observer)
    : settings_(settings), is_from_hub_(!elsewhere && !settings.weights && !settings.revision.empty()) {
  if (settings.weights && !elsewhere) {
    name_ = "the network inside the model";
    return;
  }
  fs::path folder = settings.name;
  if (elsewhere) folder = locate(*elsewhere, observer).folder;
  if (is_from_hub_) folder = Repository(settings.name).fetch({settings.revision, settings.sha256}, observer);
  name_ = folder / kWeightsFile;
  if (std::error_code ignored; !fs::exists(name_, ignored)) {
    throw Error(fmt::format("the network's weights are no longer at {}", printable(name_)), "put them back",
                {Diagnosis::OtherWeights});
  }
  naming_file(name_, [&] { require_moderate_size(file_.emplace(name_).view().size()); });
}

void NetworkWeights::verify() const {
  if (are_pinned_weights(bytes(), settings_.sha256)) return;
  const std::string found = Sha256().add(bytes()).finish();
  if (found == settings_.sha256) return;
  if (is_from_hub_) throw damaged_copy(name_, found, settings_.sha256);
  throw Error(fmt::format("{} holds other weights than those of {}: its SHA-256 is {}, not {}", printable(name_),
                          printable(settings_.name), found, printable(settings_.sha256)),
              "", {Diagnosis::OtherWeights});
}

NetworkSettings choose_network(const std::string& name, Observer& observer) {
  return settings_of(locate(name, observer));
}

std::string fetch_network(const std::string& name, Observer& observer) {
  const Location location = locate(name, observer);
  LazyTransformer().get(settings_of(location), std::nullopt, observer);  // Proves that the weights load.
  return location.folder;
}

const Transformer& LazyTransformer::get(const NetworkSettings& settings, const std::optional<std::string>& elsewhere,
                                        Observer& observer) {
  const std::scoped_lock lock(loading_);
  if (!transformer_) {
    const NetworkWeights weights(settings, elsewhere, observer);
    std::optional<Transformer> loaded;
    // The checksum takes one thread, so it runs beside the loading. If both fail, the checksum's error is thrown.
    const auto step = [&](std::size_t which) {
      if (which == 0) return weights.verify();
      naming_file(weights.name(), [&] { loaded.emplace(settings, Safetensors(weights.bytes())); });
    };
    isolated([&] { parallel_for(2, step); });
    transformer_ = std::move(loaded);
  }
  return *transformer_;
}

std::size_t network_weight_bytes(const std::string& name, Observer& observer) {
  return sizeof(float) * choose_network(name, observer).shape.weight_count();
}

}  // namespace svmtool
