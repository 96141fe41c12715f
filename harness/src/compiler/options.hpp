#pragma once

#include "compiler/option_table.hpp"
#include "util/files.hpp"

namespace curepro {

/// One option with its value, or one operand.
struct Argument {
  Strings words;                   ///< as they were written
  const OptionRow* row = nullptr;  ///< null for an operand, and for an option that is in no table
  std::string text;                ///< its value as it was written
  Strings values;                  ///< as the program takes it: one for each part of a list

  bool is_operand() const { return row == nullptr && !words[0].starts_with('-'); }
  bool is_unknown() const { return row == nullptr && words[0].starts_with('-'); }
  /// `name` is the usual spelling, and stands for all.
  bool is(std::string_view name) const { return row != nullptr && row->name == name; }
  bool means(Meaning meaning) const { return row != nullptr && row->meaning == meaning; }
  bool names_headers() const {
    return means(Meaning::header_folder) || means(Meaning::forced_include);
  }
  bool writes() const {
    return means(Meaning::output) || means(Meaning::dependencies) || means(Meaning::side_output);
  }
  /// The words of the same option with other values; none if there are none.
  Strings with_values(const Strings& others) const;
};

/// The arguments of one call of a compiler. Parsing loses nothing: `words()` gives them back, and
/// an option that is in no table stays as it is.
class Arguments {
 public:
  using Test = std::function<bool(const Argument&)>;
  /// The words to put in an argument's place, or nothing to keep it.
  using Edit = std::function<std::optional<Strings>(const Argument&, Reader)>;

  /// Opens no file, and takes any words.
  explicit Arguments(const Strings& words, Reader reader = Reader::nvcc);
  /// Throws Error if the last option lacks its value.
  void require_complete() const;

  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }
  Strings words() const;

  // An option is named by its usual spelling. These do not look into -Xcompiler and the like.
  bool has(std::string_view name) const;
  bool has(Meaning meaning) const;
  /// Of the last such option; empty if there is none.
  std::string value(std::string_view name) const;
  /// Of all such options, in order.
  Strings values(std::string_view name) const;
  /// The operands that are compiled: by their endings, or under -x all but objects and libraries.
  Strings sources() const;
  /// For each of those, the value of the -x that holds for it, or "".
  Strings languages() const;
  /// What its stage asks for, such as an object for -c or -dc. Nothing for a plain link.
  std::optional<Emit> emit() const;
  /// Whether it ends before there is any code, as with -E, -M, --dryrun and --version.
  bool only_asks() const;

  /// What one tool gets directly, through -Xcompiler, -Xptxas, -Wl, and the like.
  Arguments forwarded_to(Reader tool) const;
  /// Its own arguments, and then those of every tool that it hands any to.
  std::vector<Argument> with_forwarded() const;

  /// Without those of its own arguments that pass the test.
  Arguments without(const Test& test) const;
  /// The same, and also without such arguments inside the lists for other tools.
  Arguments without_anywhere(const Test& test) const;
  /// Edits the arguments at every depth. If a list for another tool changes, all the lists of that
  /// option become one, so this is not for a link, where their places matter.
  Strings edited(const Edit& edit) const;

 private:
  bool is_source(size_t index, bool has_language) const;

  Reader reader_;
  std::vector<Argument> list_;
};

/// The words, with each options file (@FILE, --options-file FILE) read in as its reader would.
/// Throws Error.
Strings with_options_files(const Strings& words, const fs::path& folder,
                           Reader reader = Reader::nvcc);

/// The file that a compiler opens for `word` when it runs in `folder`. As the system does, this
/// takes a `..` after a link to lead to the parent of the link's target.
fs::path path_from(const fs::path& folder, const fs::path& word);

/// What nvcc gives ptxas for -G.
inline Strings ptxas_debug_flags() { return {"-g", "--dont-merge-basicblocks", "--return-at-end"}; }

/// Whether a word is the name of a C, C++, CUDA or PTX source.
bool is_source_name(const std::string& word);
/// The same for an object or a library.
bool is_binary_name(const std::string& word);

}  // namespace curepro
