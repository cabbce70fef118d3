#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "nn/settings.hpp"
#include "nn/transformer.hpp"
#include "platform/files.hpp"
#include "svmtool/network.hpp"
#include "svmtool/observer.hpp"

// Where networks come from: a folder, the Hugging Face cache, or the hub. svmtool/network.hpp declares the rest.
namespace svmtool {

/// Fetches `name`, and returns its settings, with a side of `kUsualPatches`. Throws unless it is a DINOv2.
NetworkSettings choose_network(const std::string& name, Observer& observer);

/// Whether `bytes` are the weights of a pinned network whose checksum is `sha256`. It checks XXH3, which is faster.
bool are_pinned_weights(std::string_view bytes, const std::string& sha256);

/// The content of a network's model.safetensors.
class NetworkWeights {
 public:
  /// Looks in `elsewhere`, a folder or a name on the hub, if that is set; or else in `settings` themselves, or where
  /// they say. Downloads if it must. `settings` must outlive it.
  NetworkWeights(const NetworkSettings& settings, const std::optional<std::string>& elsewhere, Observer& observer);

  /// Throws unless the checksum is that of the settings. Nothing that is made of `bytes` may be used before that.
  void verify() const;

  [[nodiscard]] std::string_view bytes() const { return file_ ? file_->view() : *settings_.weights; }
  /// Where the weights were found, for messages.
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  const NetworkSettings& settings_;
  bool is_from_hub_;
  std::string name_;
  std::optional<FileBytes> file_;
};

/// A Transformer that is loaded on first need, so that a model can be opened without its weights. Safe to use from
/// several threads.
class LazyTransformer {
 public:
  /// `settings` must be the same in every call. See `NetworkWeights` for `elsewhere`.
  const Transformer& get(const NetworkSettings& settings, const std::optional<std::string>& elsewhere,
                         Observer& observer);

 private:
  std::mutex loading_;
  std::optional<Transformer> transformer_;
};

}  // namespace svmtool
