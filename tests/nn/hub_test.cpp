#include <gmock/gmock.h>

#include <string>

#include "base/hash.hpp"
#include "nn/hub.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"

namespace svmtool::test {
namespace {

TEST(Hub, TheFastHashOfTheDefaultNetworkIsThatOfItsWeights) {
  if (environment("SVMTOOL_REQUIRE_NETWORK").empty()) GTEST_SKIP() << "SVMTOOL_REQUIRE_NETWORK is not set";
  const FileBytes file(fetch_network() + "/model.safetensors");
  const std::string sha256 = Sha256().add(file.view()).finish();
  EXPECT_TRUE(are_pinned_weights(file.view(), sha256));
  EXPECT_FALSE(are_pinned_weights(file.view().substr(1), sha256));
  EXPECT_FALSE(are_pinned_weights(file.view(), std::string(64, '0')));
}

}  // namespace
}  // namespace svmtool::test
