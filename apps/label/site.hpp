#pragma once

#include <atomic>
#include <string>

#include "label/http.hpp"
#include "svmtool/labelling.hpp"

namespace svmtool::label {

/// The labelling page and all that it fetches, and who may have that.
///
/// Every address starts with a random token. It is no cookie, since a browser would send that to every other port of
/// this machine too. No address holds the name of a file: pictures go by id, and are sent as JPEGs of our own making.
class Site {
 public:
  Site(LabellingSession& session, const LabellingOptions& options, int port);

  [[nodiscard]] std::string address() const;
  /// An address that leads there just once. It can be given to a browser on its command line, which others can read.
  [[nodiscard]] std::string invitation() const;

  /// See HttpService.
  [[nodiscard]] HttpResponse admit(const HttpRequest& request);
  [[nodiscard]] HttpResponse answer(const HttpRequest& request);

 private:
  [[nodiscard]] HttpResponse fetch(const std::string& name);

  LabellingSession& session_;
  const LabellingOptions& options_;
  int port_;
  std::string prefix_;  ///< The token, between slashes.
  std::string invitation_;
  std::atomic<bool> invited_ = false;
};

}  // namespace svmtool::label
