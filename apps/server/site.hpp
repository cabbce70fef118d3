#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "server/http.hpp"

namespace svmtool::server {

/// What one page needs of the server.
struct Page {
  std::string file;  ///< In page/.
  /// Answers the call `name`, whose arguments are a JSON object. An error becomes an answer too.
  std::function<HttpResponse(const std::string& name, const std::string& body)> call;
  /// The image at the address FOLDER/ID, if the page has such a folder.
  std::function<std::optional<HttpResponse>(const std::string& folder, std::size_t id)> image;
};

/// Serves a page and all that it fetches, to those who know its token.
///
/// Every address starts with that random token. A cookie would not do, since a browser sends cookies to every other
/// port of this machine too. No address holds the name of a file: images go by id, and are encoded anew.
class Site {
 public:
  Site(Page page, int port);

  [[nodiscard]] std::string address() const;
  /// An address that redirects to the page just once, and so is safe on a browser's command line, which others can
  /// read.
  [[nodiscard]] std::string invitation() const;

  /// These two are as in HttpService.
  [[nodiscard]] HttpResponse admit(const HttpRequest& request);
  [[nodiscard]] HttpResponse answer(const HttpRequest& request);

 private:
  [[nodiscard]] HttpResponse fetch(const std::string& name);

  Page page_;
  int port_;
  std::string prefix_;  ///< The token, between slashes.
  std::string invitation_;
  std::atomic<bool> invited_ = false;
};

}  // namespace svmtool::server
