#include "compiler/pasted_call.hpp"

#include "compiler/flags.hpp"
#include "model/arch.hpp"

namespace curepro {
namespace {

bool is_host_compiler(const ToolCall& call) {
  static const Pattern name(
      R"(\A(?:[\w.]+-)*(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-[\d.]+)?\z)");
  return name.found_in(call.name());
}

Strings arguments_for_ptxas(const Arguments& given) {
  Strings words{"-cubin"};
  for (const Argument& argument : given) {
    const std::string& word = argument.words[0];
    if (argument.is("-arch") || argument.is("-o")) {
      append(words, {std::string(argument.row->name), argument.text});
    } else if (is_source_name(word)) {
      words.push_back(word);
    } else if (!argument.is_operand()) {
      if (!argument.is("-m") && !argument.is("-m64"))
        words.push_back("-Xptxas=" + join(argument.words, ","));
    } else if (words.back().starts_with("-Xptxas=")) {
      words.back() += "," + word;
    } else {
      throw Error(
          "ptxas is run through nvcc, which takes PTX only from a file named *.ptx, and not {}",
          word);
    }
  }
  return words;
}

Strings nvcc_words_for(const Argument& of_host) {
  static const Strings alike{"-I", "-D", "-U", "-L", "-l", "-isystem", "-include", "-x", "-o"};
  static const Pattern alike_whole(R"(\A-(?:c|E|g|O\d|shared)\z)");
  const std::string& word = of_host.words[0];
  if (contains(join(of_host.words, " "), "-whole-archive"))
    throw Error("{} cannot be mapped, since nvcc puts a link's arguments in an order of its own",
                of_host.words.back());
  if (of_host.is_operand() || alike_whole.found_in(word)) return {word};
  if (of_host.is("-Wl,") || of_host.is("-Xlinker")) return {"-Xlinker=" + of_host.text};
  if (of_host.row != nullptr && has(alike, of_host.row->name)) {
    // nvcc would divide -DPAIR=a,b.
    return {std::string(of_host.row->name),
            of_host.is("-o") ? of_host.text : replace_all(of_host.text, ",", "\\,")};
  }
  Strings words;
  for (const std::string& part : of_host.words)
    words.push_back("-Xcompiler=" + replace_all(part, ",", "\\,"));
  return words;
}

/// nvcc links with the C++ compiler, which would add the libraries that the line may lack.
Strings as_a_c_compiler_links(const ToolCall& call, const Arguments& given) {
  static const Pattern adds_libraries(
      R"(\A--?(?:fopenmp|fsanitize|static|coverage|fprofile|nostdlib))");
  const std::string* adding =
      first_where(call.arguments, [](auto& word) { return adds_libraries.found_in(word); });
  if (adding == nullptr) return {"-Xcompiler=-nodefaultlibs", "-lc", "-lgcc", "-lgcc_s"};
  if (has(given.values("-l"), "stdc++")) return {};
  throw Error(
      "a link by {} with {} cannot be mapped, since nvcc would add the C++ library; `curepro "
      "bisect "
      "-- COMMAND` and `curepro upgrade FROM TO -- COMMAND` take any command",
      call.name(), *adding);
}

Strings arguments_for_host(const ToolCall& call, const Arguments& given) {
  const Strings sources = given.sources();
  const auto has_ending = [&](const char* ending) {
    return any_of(sources, [&](const std::string& source) { return source.ends_with(ending); });
  };
  if (has(given.values("-x"), "cuda") || has_ending(".cu"))
    throw Error(
        "{} compiles CUDA itself here, and only nvcc's lines can be a case; `curepro bisect -- "
        "COMMAND` and `curepro upgrade FROM TO -- COMMAND` take any command",
        call.name());
  Strings words;
  for (const Argument& argument : given) append(words, nvcc_words_for(argument));
  const bool is_for_c = names_c_compiler(call.program);
  // Unlike nvcc, g++ takes a .c file for C++.
  if (!is_for_c && has_ending(".c") && !given.has("-x")) append(words, {"-x", "c++"});
  if (!given.has("-c") && !given.has("-E")) {
    append(words, {"--no-device-link", "-cudart=none", "-cudadevrt=none"});
    if (is_for_c) append(words, as_a_c_compiler_links(call, given));
  }
  append(words, {"-ccbin", call.program});
  return words;
}

Arguments arguments_of(const ToolCall& call) {
  Arguments given(with_options_files(call.arguments, call.folder, call.reader()), call.reader());
  given.require_complete();
  return given;
}

Strings arguments_for_wrapper(const ToolCall& call, Wrappers& wrappers, Strings& notes) {
  if (call.is_host_only())
    throw Error("under --host-only, nvcc_wrapper only runs the host compiler; paste that call");
  if (call.path()) return wrappers.nvcc_call(call).arguments;
  notes.push_back(
      fmt::format("{} is not here to be asked, so nvcc gets its arguments with -x cu, and hands "
                  "those that it does not know to the host compiler",
                  call.program));
  Strings words;
  if (!call.host.empty()) words = {"-ccbin", call.host};
  append(words, as_nvcc_wrapper_hands_on(call.arguments));
  return words;
}

}  // namespace

std::optional<NvccCommand> as_nvcc_call(const ToolCall& call, Wrappers& wrappers) {
  static const Strings change_the_build{"PTXAS_FLAGS", "CUDAFE_FLAGS",       "NVVM_FLAGS",
                                        "OCG_FLAGS",   "INCLUDES",           "LIBRARIES",
                                        "CPATH",       "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"};
  const ToolCall real = wrappers.resolve(call);
  Strings notes;
  Strings words = real.arguments;
  if (real.is_nvcc_wrapper()) {
    words = arguments_for_wrapper(real, wrappers, notes);
  } else if (real.name() == "ptxas") {
    words = arguments_for_ptxas(arguments_of(real));
  } else if (is_host_compiler(real)) {
    words = arguments_for_host(real, arguments_of(real));
    notes.push_back(
        fmt::format("{} is run through nvcc, which adds the toolkit's folders and its own macros",
                    real.name()));
  } else if (has(Strings{"cicc", "cudafe++", "nvlink", "fatbinary"}, real.name()) ||
             real.name().starts_with("crosstool_wrapper")) {
    throw Error("a call of {} cannot be mapped; paste the nvcc call that goes with it",
                real.name());
  } else if (!real.is_nvcc()) {
    return std::nullopt;
  }
  NvccCommand command = parse_nvcc_arguments(words, real.folder);
  for (const auto& [name, value] : real.variables) {
    if (has(change_the_build, name) || (name.starts_with("NVCC_") && name.ends_with("PEND_FLAGS")))
      notes.push_back(fmt::format(
          "{0}= is left out; to build with it, export it and add --pass-env {0}", name));
  }
  if (command.arch.empty() && !names_own_archs(command.flags()) && !is_host_compiler(real))
    notes.push_back(
        fmt::format("a line that names no architecture gets {} in place of each nvcc's own default",
                    default_arch));
  append(command.notes, notes);
  command.whole_line = true;
  return command;
}

}  // namespace curepro
