#include "compiler/resource_log.hpp"

#include "unit/support.hpp"

namespace curepro {
namespace {

TEST(ResourceLog, TheStackIncludesThatOfTheFunctionsCalled) {
  ResourceLog log;
  log.take("ptxas info    : Compiling entry function 'k' for 'sm_80'");
  log.take("ptxas info    : Function properties for k");
  log.take("    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads");
  log.take("ptxas info    : Used 24 registers, used 0 barriers, 808 bytes cumulative stack size");
  EXPECT_EQ(log.kernels().at(0).stack, 808U);
}

}  // namespace
}  // namespace curepro
