#include "workflow/remote/pack_file.hpp"

#include "execute/shared_libraries.hpp"
#include "util/hash.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

constexpr uint64_t largest_pack = 2 * GiB;
constexpr uint64_t largest_contents = 8 * GiB;

constexpr std::string_view launcher_start =
    R"sh(# Built CUDA code and its runner. On the GPU machine: sh THIS_FILE [options of the command below]
refuse() { echo "curepro: $0 $1" >&2; exit 2; }
{ read -r _; read -r _ _ _ _ sum _; } <"$0"
[ "$(tail -n +3 "$0" | sha256sum)" = "$sum  -" ] || refuse "is damaged or was not copied whole: its checksum is wrong"
dir=$(mktemp -d "${TMPDIR:-/tmp}/curepro-runner-XXXXXX") || refuse "needs a temporary folder"
trap 'rm -rf "$dir"' EXIT
cut_out() { tail -c "$1" "$0" | head -c "$2" >"$dir/$3" && chmod +x "$dir/$3"; }
)sh";

constexpr std::string_view launcher_end =
    R"sh(LD_LIBRARY_PATH=$dir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export LD_LIBRARY_PATH
why=$("$dir/curepro" --version 2>&1) || refuse "cannot start its runner on this machine: $why"
"$dir/curepro" COMMAND "$0" "$@" &
runner=$!
trap 'kill $runner; wait $runner; exit 130' INT TERM HUP
wait $runner
exit
}
)sh";

BundleEntries runner_files() {
  BundleEntries files{{"curepro", read_file("/proc/self/exe")}};
  for (const auto& [name, path] : shared_libraries("/proc/self/exe", env_value("LD_LIBRARY_PATH")))
    files.emplace_back(name, read_file(path));
  return files;
}

}  // namespace

std::string pack_file_of(const BundleEntries& contents, std::string_view command) {
  std::string tail = compress_bundle(contents);
  const size_t contents_size = tail.size();
  std::string launcher(launcher_start);
  for (const auto& [name, content] : runner_files()) {
    tail.insert(0, content);
    launcher += fmt::format("cut_out {} {} {}\n", tail.size(), content.size(), shell_quote(name));
  }
  const std::string body =
      launcher + replace_all(std::string(launcher_end), "COMMAND", command) + tail;
  const std::string header = fmt::format("#!/bin/sh\n{{ # curepro-pack {} {} {}\n", pack_format,
                                         hash_text(body), contents_size);
  return header + body;
}

std::map<std::string, std::string> read_pack_file(const fs::path& file) {
  const std::string bytes = read_file(file, largest_pack);
  const std::string_view start = std::string_view(bytes).substr(0, 200);
  const std::string format =
      Pattern(R"(\A#!/bin/sh\n(?:\{ )?# curepro-pack (\d{1,6}) )").capture(start);
  if (format.empty()) throw Error("{} is not a curepro pack", file.string());
  if (std::stoi(format) > pack_format) {
    throw Error("{} has format {} and this curepro reads up to {}; it runs by itself: sh {}",
                file.string(), format, pack_format, file.string());
  }
  const auto header = Pattern(R"(\A.*\n.* ([0-9a-f]{64}) (\d{1,12})\n)").groups(start);
  const std::string_view body =
      header ? std::string_view(bytes).substr(header->front().size()) : "";
  if (!header || hash_text(body) != (*header)[1] || std::stoull((*header)[2]) > body.size()) {
    throw Error("{} is damaged or was not copied whole: its checksum is wrong", file.string());
  }
  try {
    return expand_bundle(body.substr(body.size() - std::stoull((*header)[2])), largest_contents);
  } catch (const Error& error) {
    throw Error("cannot open the pack {}: {}", file.string(), error.what());
  }
}

}  // namespace curepro
