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
  /// The picture at the address FOLDER/ID, if the page has such a folder.
  std::function<std::optional<HttpResponse>(const std::string& folder, std::size_t id)> picture;
};

/// A page and all that it fetches, and who may have that.
///
/// Every address starts with a random token. It is no cookie, since a browser would send that to every other port of
/// this machine too. No address holds the name of a file: pictures go by id, and are encoded anew.
class Site {
 public:
  Site(Page page, int port);

  [[nodiscard]] std::string address() const;
  /// An address that leads there just once. It can be given to a browser on its command line, which others can read.
  [[nodiscard]] std::string invitation() const;

  /// See HttpService.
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
