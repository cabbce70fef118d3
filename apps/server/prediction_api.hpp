#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "server/http.hpp"
#include "server/turns.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool::server {

/// The addresses of svmtool serve, which page/openapi.json describes. Safe to use from several threads.
class PredictionApi {
 public:
  static constexpr std::size_t kMaxRequestBytes = std::size_t{64} << 20U;

  struct Options {
    PredictionStream::Options reading;
    PredictionWriter::Options writing;
    std::string token;        ///< Needed for all but the page and /health. Without one, only loopback is answered.
    std::size_t at_once = 1;  ///< How many requests are worked on together.
  };

  explicit PredictionApi(Options options) : options_(std::move(options)), turns_(options_.at_once) {}

  /// Answers later requests with `model`, which takes `held` bytes, and loads its network now. Requests under way
  /// keep their model. If this throws, the earlier model stays.
  void use(const Model& model, std::size_t held, Observer& observer);

  /// These two are as in HttpService. `use` must have been called.
  [[nodiscard]] HttpResponse admit(const HttpRequest& request) const;
  [[nodiscard]] HttpResponse answer(HttpRequest request);

 private:
  struct Served;

  [[nodiscard]] std::shared_ptr<const Served> served() const;
  [[nodiscard]] HttpResponse predict(HttpRequest request, bool explains);

  Options options_;
  Turns turns_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Served> served_;
};

}  // namespace svmtool::server
