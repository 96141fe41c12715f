#include "suite/editor.hpp"

#include "compiler/flags.hpp"
#include "suite/case_reader.hpp"
#include "suite/table.hpp"
#include "util/json.hpp"

namespace curepro {
namespace {

/// toml++ counts lines and code points from 1, after any byte order mark.
size_t offset_of(const std::string& text, const toml::source_position& position) {
  size_t offset = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (size_t line = 1; line < position.line; ++line) offset = text.find('\n', offset) + 1;
  for (size_t column = 1; column < position.column && offset < text.size(); ++column) {
    while (++offset < text.size() && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80U) {
    }
  }
  return offset;
}

size_t line_start(const std::string& text, size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

std::string newline_of(const std::string& text) { return contains(text, "\r\n") ? "\r\n" : "\n"; }

/// Past blanks and comments.
size_t next_token(const std::string& text, size_t offset) {
  while (text[offset = text.find_first_not_of(" \t\r\n", offset)] == '#')
    offset = text.find('\n', offset);
  return offset;
}

/// The text of `list` with `items` in it. Those that it has stay beside their comments.
std::string with_items(const std::string& text, const toml::array& list, const Strings& items) {
  size_t done = offset_of(text, list.source().begin) + 1;
  std::string result = "[";
  size_t next = 0;
  size_t after_last_kept = 0;
  for (const toml::node& element : list) {
    const size_t begin = offset_of(text, element.source().begin);
    result += text.substr(done, begin - done);
    done = offset_of(text, element.source().end);
    const auto place = std::find(items.begin() + static_cast<long>(next), items.end(),
                                 element.value_or(std::string()));
    if (place == items.end()) {
      if (const size_t comma = next_token(text, done); text[comma] == ',') {
        result += text.substr(done, comma - done);
        done = comma + 1;
      }
      continue;
    }
    for (; items[next] != *place; ++next) result += toml_string(items[next]) + ", ";
    ++next;
    result += text.substr(begin, done - begin);
    after_last_kept = result.size();
  }
  std::string rest;
  for (; next < items.size(); ++next)
    rest += after_last_kept == 0 ? toml_string(items[next]) + "," : ", " + toml_string(items[next]);
  result.insert(std::max<size_t>(after_last_kept, 1), rest);
  return result + text.substr(done, offset_of(text, list.source().end) - done);
}

/// The last of the keys that say what a table is, of which it always has one.
toml::table::const_iterator heading_of(const toml::table& table, const Strings& keys) {
  auto last = table.end();
  for (const std::string& key : keys) {
    const auto found = table.find(key);
    if (found == table.end()) continue;
    if (last == table.end() || last->second.source().end < found->second.source().end) last = found;
  }
  return last;
}

}  // namespace

std::string toml_string(std::string_view text) {
  const bool literal_reads_better = text.find_first_of("\\\"") != std::string_view::npos &&
                                    text.find_first_of("'\n") == std::string_view::npos;
  return literal_reads_better ? fmt::format("'{}'", text) : to_text(Json(text));
}

std::string toml_list(const Strings& items) {
  Strings quoted;
  for (const std::string& item : items) quoted.push_back(toml_string(item));
  if (const std::string line = join(quoted, ", "); line.size() <= 82) return "[" + line + "]";
  Strings lines{" "};
  for (const std::string& item : quoted) {
    if (lines.back().size() + item.size() > 98 && lines.back().size() > 1) lines.emplace_back(" ");
    lines.back() += " " + item + ",";
  }
  return "[\n" + join(lines, "\n") + "\n]";
}

void CaseEditor::set_measured(const Variant& subject, const std::vector<Version>& builds) {
  Strings names;
  for (const Version& build : builds) names.push_back(build.str());
  set(subject, nullptr, "measured", toml_list(names), names);
}

void CaseEditor::set_measured_arch(const Strings& archs) {
  set(owner_.reproducer, nullptr, "measured_arch", toml_list(archs), archs);
}

void CaseEditor::set_range(const Variant& subject, const Symptom& symptom,
                           const std::string& range) {
  set(subject, &symptom, "versions", toml_string(range), {range});
}

void CaseEditor::set_rate(const Variant& subject, const Symptom& symptom, double rate) {
  set(subject, &symptom, "rate", fmt::format("{}", rate));
}

void CaseEditor::add_tables(const std::string& toml) {
  const std::string& text = owner_.toml;
  const std::string lines = (text.ends_with('\n') ? "" : "\n") + toml;
  edits_.emplace(text.size() + 1,  // after a key that is added to the last line
                 Edit{text.size(), text.size(), replace_all(lines, "\n", newline_of(text))});
}

void CaseEditor::drop_options(const std::vector<Strings>& options) {
  const std::string& text = owner_.toml;
  const auto drop = [&](const toml::node* list, const Strings& flags) {
    const Strings kept = without_options(flags, options);
    if (list == nullptr || kept == flags) return;
    Edit edit{offset_of(text, list->source().begin), offset_of(text, list->source().end)};
    edit.text = list->is_array() && text.find('#', edit.begin) < edit.end
                    ? with_items(text, *list->as_array(), kept)
                    : replace_all(toml_list(kept), "\n", newline_of(text));
    edits_.emplace(edit.begin, edit);
  };
  const auto drop_from = [&](const toml::table& table, const Build& build) {
    drop(table["build"]["flags"].node(), build.flags);
    drop(table["build"]["link_flags"].node(), build.link_flags);
  };
  const toml::table document = parse_toml(text, "case.toml");
  drop_from(document, owner_.reproducer.build);
  for (size_t i = 0; i < owner_.variants.size(); ++i)
    drop_from(nth_table(document, "variant", i), owner_.variants[i].build);
}

void CaseEditor::set(const Variant& subject, const Symptom* symptom, const std::string& key,
                     const std::string& value, const Strings& items) {
  const std::string& text = owner_.toml;
  const toml::table document = parse_toml(text, "case.toml");
  const bool sibling = &subject != &owner_.reproducer;
  const toml::table* table =
      sibling ? &nth_table(document, "variant", &subject - owner_.variants.data()) : &document;
  if (symptom != nullptr) table = &nth_table(*table, "symptom", symptom - subject.symptoms.data());
  const std::string newline = newline_of(text);
  Edit edit{.text = replace_all(value, "\n", newline)};
  if (const toml::node* old = table->get(key)) {
    edit.begin = offset_of(text, old->source().begin);
    edit.end = offset_of(text, old->source().end);
    if (old->is_array() && text.find('#', edit.begin) < edit.end)
      edit.text = with_items(text, *old->as_array(), items);
    if (text.compare(edit.begin, edit.end - edit.begin, edit.text) == 0) return;
  } else {
    // It gets the same dotted prefix as the key before it.
    const auto anchor = heading_of(
        *table, symptom != nullptr ? Strings{"step"}
                                   : Strings{"format", "role", "title", "kind", "impact", "tags",
                                             "family", "links", "reported", "blame", "measured"});
    const size_t key_start = offset_of(text, anchor->first.source().begin);
    const size_t value_end = offset_of(text, anchor->second.source().end);
    const size_t start = std::max(line_start(text, key_start), offset_of(text, {1, 1}));
    edit.begin = edit.end =
        table->is_inline() ? value_end : std::min(text.find(newline, value_end), text.size());
    edit.text = fmt::format(
        "{}{} = {}", table->is_inline() ? ", " : newline + text.substr(start, key_start - start),
        key, edit.text);
  }
  edits_.emplace(edit.begin, edit);
}

std::string CaseEditor::text() const {
  std::string result = owner_.toml;
  for (auto edit = edits_.rbegin(); edit != edits_.rend(); ++edit)
    result.replace(edit->second.begin, edit->second.end - edit->second.begin, edit->second.text);
  return result;
}

std::string CaseEditor::difference() const {
  const std::string& text = owner_.toml;
  std::string lines;
  for (const auto& [place, edit] : edits_) {
    const size_t start = line_start(text, edit.begin);
    const std::string before = text.substr(start, edit.begin - start);
    const std::string after =
        text.substr(edit.end, std::min(text.find('\n', edit.end), text.size()) - edit.end);
    lines +=
        fmt::format("@@ line {}\n",
                    std::count(text.begin(), text.begin() + static_cast<long>(start), '\n') + 1);
    if (edit.begin == edit.end && edit.text[0] != ',') {
      lines += indent(trim(edit.text), "+");
    } else {
      lines +=
          indent(join({before, text.substr(edit.begin, edit.end - edit.begin), after}, ""), "-");
      lines += indent(join({before, edit.text, after}, ""), "+");
    }
  }
  return printable(lines);
}

void CaseEditor::save() const {
  const fs::path file = real_path(owner_.folder / "case.toml");
  if (!is_inside(file, real_path(owner_.folder)))
    throw Error("{} is a link to {}, and curepro changes nothing outside a case's folder",
                (owner_.folder / "case.toml").string(), file.string());
  parse_case(owner_.folder, text(), owner_.files);
  if (read_file(file) != owner_.toml)
    throw Error("{} was edited meanwhile, and is left as it is", file.string());
  write_atomically(file, text(), Survives::power_cut);
}

}  // namespace curepro
