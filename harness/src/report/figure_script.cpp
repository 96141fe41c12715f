#include "report/figure_script.hpp"

#include <map>

#include "binary/kernel_code.hpp"
#include "util/lists.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

constexpr std::string_view functions_frame = R"sh(
work=$(mktemp -d)
forget_figures() {{ rm -rf "${{work:?}}"/*; : >"$work/reports"; : >"$work/sizes"; }}
note_figures() {{
  cat "$log" >>"$work/reports"
  for cubin in "$work"/*.cubin; do
    [ ! -f "$cubin" ] || readelf -SW "$cubin" 2>/dev/null | sed -n 's/.*\] \.text\.//p' |
      while read -r name _ _ _ size _; do echo "$((0x$size)) $name"; done >>"$work/sizes"
  done
}}
timed() {{
  env time --version >/dev/null 2>&1 || {{ echo 'SKIPPED: this needs GNU time' >&2; exit 77; }}
  env time -a -o "$work/times" -f '%U %S %M' "$@"
}}
# reported UNIT: each kernel's figure and name. What nvlink says replaces what ptxas said.
reported() {{
  awk -F"'" -v unit="$1" '
    /Compiling entry function|^nvlink.*Function properties/ {{ name = $2; own = 1 }}
    /^ptxas.*Function properties/ {{ own = index($0 " ", " " name " ") }}
    name != "" && (own || /Used/) {{
      value = match($0, "[0-9]+ (" unit ")") ? substr($0, RSTART, RLENGTH) + 0 : 0
      if (/^nvlink/ && unit !~ /spill/) {{ if (value >= linked[name]) linked[name] = value }}
      else if (value >= compiled[name]) compiled[name] = value
    }}
    END {{
      for (name in linked) compiled[name] = linked[name]
      for (name in compiled) print compiled[name], name
    }}' "$work/reports"
}}
# most PATTERN: the highest of the figures whose kernel has such a name.
most() {{
  sed -E 's/ __nv_static_.*__Z/ _Z/' | c++filt | sed -E 's/{versions}//g' >"$work/named"
  cut -d' ' -f2- "$work/named" | grep -nP -- "$1" | cut -d: -f1 |
    while read -r line; do sed -n "${{line}}s/ .*//p" "$work/named"; done | sort -n | tail -n 1
}}
# above FIGURE FACTOR BASE
above() {{
  [ -n "$1" ] && [ -n "$3" ] || other 'there is no such kernel'
  echo "The figure is $1, and the limit is $2 times $3."
  awk "BEGIN {{ exit !($1 > $2 * $3) }}"
}}
)sh";

}  // namespace

std::string figure_functions() {
  return fmt::format(functions_frame, fmt::arg("versions", versioned_namespace));
}

std::string measured_command(const std::string& command, const std::vector<FigureLimit>& limits) {
  const auto is_asked = [&](Metric metric) {
    return any_of(limits, [&](const FigureLimit& limit) { return limit.metric == metric; });
  };
  return (is_asked(Metric::compile_seconds) || is_asked(Metric::compile_memory) ? "timed " : "") +
         command + (any_of(kernel_metrics, is_asked) ? " -Xptxas=-v -Xnvlink=-v" : "") +
         (is_asked(Metric::code_size) ? R"( --keep --keep-dir "$work")" : "");
}

std::string figure_expression(const FigureLimit& limit, const std::string& outputs) {
  static const std::map<Metric, std::string> commands{
      {Metric::registers, "reported registers"},
      {Metric::stack, "reported 'bytes stack frame|stack'"},
      {Metric::spill_stores, "reported 'bytes spill stores'"},
      {Metric::spill_loads, "reported 'bytes spill loads'"},
      {Metric::shared, "reported 'bytes smem'"},
      {Metric::code_size, R"(cat "$work/sizes")"},
      {Metric::compile_seconds, R"(awk '{ sum += $1 + $2 } END { print sum }' "$work/times")"},
      {Metric::compile_memory,
       R"(awk '$3 > most { most = $3 } END { printf "%.0f", most * 1024 }' "$work/times")"}};
  if (limit.metric == Metric::output_size) return fmt::format(R"x("$(cat {} | wc -c)")x", outputs);
  return fmt::format(R"x("$({}{})")x", commands.at(limit.metric),
                     has(kernel_metrics, limit.metric)
                         ? " | most " + shell_quote(limit.kernel ? limit.kernel->source() : ".")
                         : "");
}

}  // namespace curepro
