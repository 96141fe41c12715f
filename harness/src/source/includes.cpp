#include "source/includes.hpp"

#include <fmt/format.h>

#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {

bool is_include(const SourceLine& line) {
  return line.directive == "include" || line.directive == "include_next";
}

std::optional<HeaderName> header_name_in(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('<')) return std::nullopt;
  const size_t end = text.find(text[0] == '<' ? '>' : '"', 1);
  if (end == std::string::npos || end == 1) return std::nullopt;
  return HeaderName{std::string(text.substr(1, end - 1)), text[0] == '"'};
}

std::optional<HeaderName> header_name_in(const SourceLine& line) {
  std::optional<HeaderName> header = is_include(line) ? header_name_in(line.text) : std::nullopt;
  if (header) header->is_next = line.directive == "include_next";
  return header;
}

std::vector<HeaderName> headers_named_in(std::string_view source) {
  std::vector<HeaderName> headers;
  for (const SourceLine& line : source_lines(source)) {
    if (auto header = header_name_in(line)) headers.push_back(std::move(*header));
  }
  return headers;
}

bool is_standard_header(std::string_view name) {
  static const Pattern standard(
      R"(\A(?:[a-z_]+|(?:sys/\w+|std(?:align|arg|atomic|bool|def|int|io|lib)|assert|complex|ctype|)"
      R"(dlfcn|errno|fcntl|fenv|float|inttypes|limits|locale|math|memory|omp|pthread|signal|)"
      R"(strings?|time|unistd|wchar|\w+intrin|arm_\w+|cpuid|cxxabi|quadmath)\.h)\z)");
  return standard.found_in(name);
}

bool is_toolkit_header(std::string_view name) {
  static const Pattern of_toolkit(
      R"(\A(?:(?:thrust|cub|cuda/std|nv|nvtx3|crt|cooperative_groups)/.*|cuda/\w+|(?:)"
      R"(cuda(?:_runtime|_runtime_api|_device_runtime_api|_fp\d+|_bf16|_profiler_api|_gl_interop|)"
      R"(_pipeline|_awbarrier|_occupancy|Typedefs|Profiler|GL)?|cuComplex|mma|cooperative_groups|)"
      R"(cu(?:blas|fft|sparse|solver)(?:_v2|_api|_common|[A-Z]\w)?|curand(?:_kernel)?|cufile|)"
      R"(cupti\w*|npp\w*|nv(?:rtc|ml|jpeg|JitLink|ToolsExt\w*)|math_(?:constants|functions)|)"
      R"((?:builtin|device|driver|library|surface|texture|vector)_(?:types|functions)|)"
      R"(device_(?:launch_parameters|atomic_functions)|host_defines|sm_\d+_\w+)\.h)\z)");
  return of_toolkit.found_in(name);
}

// Only the folder is resolved, since a linked header finds its own headers beside the link.
fs::path HeaderFinder::on_disk(const fs::path& path) {
  if (!is_file(path)) return {};
  return real_path(fs::absolute(path).parent_path()) / path.filename();
}

HeaderFinder::HeaderFinder(Paths quote_folders, Paths folders, Locate locate)
    : quote_folders_(std::move(quote_folders)),
      folders_(std::move(folders)),
      locate_(std::move(locate)) {}

const fs::path& HeaderFinder::find(const HeaderName& header, const fs::path& from) {
  std::string_view asker = from.native();
  if (!header.is_next) asker = asker.substr(0, header.is_quoted ? asker.rfind('/') + 1 : 0);
  const auto [known, is_new] =
      found_.try_emplace(fmt::format("{}{}\n{}", header.is_quoted, asker, header.name));
  if (is_new) known->second = search(header, from);
  return known->second;
}

fs::path HeaderFinder::search(const HeaderName& header, const fs::path& from) const {
  Paths folders;
  if (header.is_quoted && !header.is_next) folders.push_back(from.parent_path());
  if (header.is_quoted) append(folders, quote_folders_);
  append(folders, folders_);
  if (header.name.starts_with('/')) folders = {"/"};
  if (header.is_next) {
    const auto own = std::ranges::find(
        folders, from, [&](const fs::path& folder) { return locate_(folder / header.name); });
    if (own != folders.end()) folders.erase(folders.begin(), own + 1);
  }
  for (const fs::path& folder : folders) {
    if (fs::path file = locate_(folder / header.name); !file.empty()) return file;
  }
  return {};
}

void IncludeWalk::start_at(const fs::path& file) const {
  struct Place {
    fs::path file;
    const SourceLines* lines = nullptr;  ///< null until it is entered
    size_t next = 0;
  };
  std::vector<Place> places{{file}};
  while (!places.empty()) {
    Place& place = places.back();
    if (place.lines == nullptr) place.lines = enter(place.file);
    if (place.lines != nullptr && place.next < place.lines->size()) {
      Paths headers = visit(place.file, (*place.lines)[place.next++]);
      for (; !headers.empty(); headers.pop_back()) places.push_back({std::move(headers.back())});
    } else {
      if (place.lines != nullptr) leave(place.file);
      places.pop_back();
    }
  }
}

}  // namespace curepro
