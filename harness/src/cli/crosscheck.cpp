#include "cli/commands.hpp"
#include "cli/crosscheck_command.hpp"

namespace curepro {
namespace {

struct CrosscheckArguments {
  CommandCheckOptions tests;
  MatrixOptions matrix;
};

}  // namespace

void add_crosscheck_command(Command& program) {
  auto arguments = std::make_shared<CrosscheckArguments>();
  Command command = program.add("crosscheck", "Say whether ptxas miscompiles your own code");
  arguments->tests.add_to(command);
  command.flag("--json", arguments->matrix.json, "Print JSON Lines, and nothing else");
  command.action([arguments] {
    return crosscheck_command(
        arguments->tests, arguments->matrix,
        [](const std::vector<AssembledPtx>&) { return std::optional<size_t>(); });
  });
}

}  // namespace curepro
