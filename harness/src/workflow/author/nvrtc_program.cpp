#include "workflow/author/nvrtc_program.hpp"

namespace curepro {
namespace {

constexpr int nothing_compiled_status = 2;

// C's headers alone, since it is built anew with every toolkit.
constexpr const char* nvrtc_program_text =
    R"program(// Compiles each source with NVRTC, and runs no kernel. With no source, it compiles a trivial one.
//
//   program [SOURCE | NVRTC-OPTION | --instantiate=NAME | --stop-at-ptx | --cuda-headers]...
//
// CUREPRO_ARCH has the architecture, such as sm_80. CUREPRO_CUDA_INCLUDE has the folders of CUDA's
// headers with ':' between them, and --cuda-headers says that the sources need those.
// Exit status: 0 if all compile, 1 if NVRTC fails, and 2 if nothing could be compiled.
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct List {
  const char** items = nullptr;
  int count = 0;

  void add(const char* item) {
    items = static_cast<const char**>(realloc(items, (count + 1) * sizeof item));
    items[count++] = item;
  }
};

static void give_up(const char* why, const char* what = "") {
  printf("%s%s\n", why, what);
  exit(2);
}

static void insist_on(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) give_up("NVRTC cannot be used: ", nvrtcGetErrorString(result));
}

static char* text_of_size(size_t size) { return static_cast<char*>(calloc(size + 1, 1)); }

static char* joined(const char* first, const char* second, const char* third = "") {
  char* text = text_of_size(strlen(first) + strlen(second) + strlen(third));
  return strcat(strcat(strcat(text, first), second), third);
}

static const char* read_text(const char* name) {
  FILE* file = fopen(name, "rb");
  if (!file || fseek(file, 0, SEEK_END)) give_up("cannot read ", name);
  const size_t size = ftell(file);
  rewind(file);
  char* text = text_of_size(size);
  if (fread(text, 1, size, file) != size) give_up("cannot read ", name);
  fclose(file);
  return strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;  // an editor's byte order mark
}

// NVRTC accepts a template that nothing instantiates, and makes no code of it.
static bool made_code(nvrtcProgram program) {
  size_t size = 0;
  if (nvrtcGetPTXSize(program, &size) != NVRTC_SUCCESS || size <= 1) return true;  // as with -dlto
  char* ptx = text_of_size(size);
  insist_on(nvrtcGetPTX(program, ptx));
  return strstr(ptx, ".entry ") || strstr(ptx, ".visible .func ");
}

static void compile(const char* name, const char* text, const List& options, const List& names) {
  nvrtcProgram program;
  insist_on(nvrtcCreateProgram(&program, text, name, 0, nullptr, nullptr));
  for (int i = 0; i < names.count; ++i) insist_on(nvrtcAddNameExpression(program, names.items[i]));
  const nvrtcResult result = nvrtcCompileProgram(program, options.count, options.items);
  size_t size = 0;
  insist_on(nvrtcGetProgramLogSize(program, &size));
  char* log = text_of_size(size);
  insist_on(nvrtcGetProgramLog(program, log));
  if (*log) printf("%s%s", log, log[strlen(log) - 1] == '\n' ? "" : "\n");
  if (result == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE) insist_on(result);
  if (result != NVRTC_SUCCESS) {
    puts(nvrtcGetErrorString(result));
    exit(1);
  }
  if (!made_code(program)) give_up("no kernel is compiled, or instantiated, in ", name);
  nvrtcDestroyProgram(&program);
}

int main(int argc, char** argv) {
  setvbuf(stdout, nullptr, _IONBF, 0);
  const char* arch = getenv("CUREPRO_ARCH");
  const char* folders = getenv("CUREPRO_CUDA_INCLUDE");
  if (!arch) give_up("CUREPRO_ARCH is not set");
  List sources, options, names;
  const char* arch_option = "-arch=sm";
  for (int i = 1; i < argc; ++i) {
    if (!strcmp(argv[i], "--stop-at-ptx")) {
      arch_option = "-arch=compute";
    } else if (!strcmp(argv[i], "--cuda-headers")) {
      if (!folders) give_up("CUDA's headers are not here: CUREPRO_CUDA_INCLUDE is not set");
    } else if (!strncmp(argv[i], "--instantiate=", 14)) {
      names.add(argv[i] + 14);
    } else {
      (argv[i][0] == '-' ? options : sources).add(argv[i]);
    }
  }
  options.add(joined(arch_option, arch + strcspn(arch, "_")));
  for (char* one = strtok(joined(folders ? folders : "", ""), ":"); one; one = strtok(nullptr, ":")) {
    options.add(joined("-I", one));
    options.add(joined("-I", one, "/cccl"));
  }
  // From 12.9 on, NVRTC keeps a cache and loads the driver for it, unless it is told not to.
  int major = 0, minor = 0;
  insist_on(nvrtcVersion(&major, &minor));
  if (major * 100 + minor >= 1209) options.add("-no-cache");

  if (sources.count == 0)
    compile("trivial.cu", "__global__ void store(int* out) { *out = 42; }", options, names);
  for (int i = 0; i < sources.count; ++i)
    compile(sources.items[i], read_text(sources.items[i]), options, names);
}
)program";

}  // namespace

Files with_nvrtc_program(Files files) {
  if (!files.emplace(nvrtc_program_name, File{nvrtc_program_text}).second)
    throw Error("the case needs the name {} for a file of its own", nvrtc_program_name);
  return files;
}

Build nvrtc_program_build(const NvccCommand& command, const NvrtcNeeds& needs) {
  Build build{.sources = {{.file = nvrtc_program_name}}, .arch = command.arch};
  // A library's headers are fetched when a build asks for one.
  for (const std::string& header : needs.library_headers) append(build.flags, {"-include", header});
  return build;
}

Strings nvrtc_program_arguments(const NvccCommand& command, const NvrtcNeeds& needs) {
  Strings words(command.sources.begin(), command.sources.end());
  for (const Strings& option : command.options) {
    if (!option.empty()) words.push_back(join(option, option[0] == "-I" ? "" : "="));
  }
  for (const std::string& name : needs.instantiations) words.push_back("--instantiate=" + name);
  append(words, nvrtc_control_arguments(needs));
  return words;
}

Strings nvrtc_control_arguments(const NvrtcNeeds& needs) {
  Strings words;
  if (needs.stops_at_ptx) words.emplace_back("--stop-at-ptx");
  if (needs.cuda_headers) words.emplace_back("--cuda-headers");
  return words;
}

bool runs_nvrtc_program(const Variant& variant) {
  return variant.build.sources.size() == 1 && variant.build.sources[0].file == nvrtc_program_name;
}

bool compiled_nothing(const StepResult& run) { return run.exit == nothing_compiled_status; }

}  // namespace curepro
