#include "compiler/build_log.hpp"

#include "compiler/messages.hpp"
#include "compiler/printed_text.hpp"
#include "fuzz/fuzz.hpp"

void curepro::fuzz_one(const std::string& input) {
  const BuildLog log = read_build_log(input, {"/no/such"});
  require_that(printable(log.text) == log.text && (log.crashes.empty() || log.is_of_cuda));
  for (const size_t line : log.call_lines) {
    require_that(contains(line_at(log.text, line), "nvcc"));
    for (const CudaCall& call : log.calls_at(line)) require_that(!call.source.empty());
  }

  // Messages are whole lines, in order, and each cause is an earlier message with none of its own.
  size_t end = 0;
  for (size_t i = 0; i < log.messages.size(); ++i) {
    const PrintedMessage& message = log.messages[i];
    require_that(end <= message.start && message.start < message.end);
    end = message.end;
    require_that(log.text.at(end - 1) == '\n' && !diagnostic_of(log.text, message).message.empty());
    require_that(!message.cause || (*message.cause < i && !log.messages[*message.cause].cause));
  }

  // Colours, time stamps and CRLF change nothing.
  if (contains(input, "\x1b") || contains(input, "\r") || contains(input, "\t")) return;
  std::string decorated;
  for (const std::string& line : lines_of(input))
    decorated += "2026-07-01T10:00:00Z [10:00:00] \x1b[1m" + line + "\x1b[0m\r\n";
  require_that(plain_text(decorated) == log.text);
}
