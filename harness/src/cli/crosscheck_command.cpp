#include "cli/crosscheck_command.hpp"

#include "util/error.hpp"

namespace curepro {

void CommandCheckOptions::add_to(Command& parent) {
  parent.trailing(command, "your own build and tests, to run with its ptxas and with a reference");
  parent.option("--against", "VERSION", against,
                "With a command: the toolkit or ptxas that is the reference (default: -O0)");
  parent.option("--timeout", "TIME", timeout,
                "With a command: stop it after this long, and judge nothing");
}

ExitStatus crosscheck_command(const CommandCheckOptions& /*given*/, MatrixOptions& /*matrix*/,
                              const SliceCheck& /*check_slices*/) {
  throw Error("this build cannot crosscheck a command yet");
}

}  // namespace curepro
