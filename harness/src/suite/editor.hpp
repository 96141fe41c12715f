#pragma once

#include "model/case.hpp"

namespace curepro {

std::string toml_string(std::string_view text);
/// On one line if that fits after `key = `, else wrapped.
std::string toml_list(const Strings& items);

/// Changes single values in a case.toml, and leaves every other byte as it is.
class CaseEditor {
 public:
  explicit CaseEditor(const Case& owner) : owner_(owner) {}

  void set_measured(const Variant& subject, const std::vector<Version>& builds);
  void set_measured_arch(const Strings& archs);
  void set_range(const Variant& subject, const Symptom& symptom, const std::string& range);
  void set_rate(const Variant& subject, const Symptom& symptom, double rate);

  /// Whole tables, at the end of the file.
  void add_tables(const std::string& toml);
  /// Takes them out of every `build.flags` and `build.link_flags`.
  void drop_options(const std::vector<Strings>& options);

  bool changed() const { return !edits_.empty(); }
  std::string text() const;
  /// The lines that change, as - and +.
  std::string difference() const;
  /// Throws Error, and writes nothing, if the result would not read, the file has changed
  /// meanwhile, or it is a link that leads out of the case's folder.
  void save() const;

 private:
  struct Edit {
    size_t begin;
    size_t end;
    std::string text;
  };
  /// `value` is TOML. Where a list with comments stands, it gets the `items` of that value instead.
  void set(const Variant& subject, const Symptom* symptom, const std::string& key,
           const std::string& value, const Strings& items = {});

  const Case& owner_;
  std::multimap<size_t, Edit> edits_;
};

}  // namespace curepro
