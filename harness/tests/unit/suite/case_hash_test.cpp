#include "suite/case_change.hpp"
#include "unit/support.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

const std::string base =
    "format = 1\nbuild.sources = ['a.cu']\nsymptom = [{ step = 'run', signal = 11 "
    "}]\n[[variant]]\nname = 'w'\nrole = 'workaround'\n";
const std::string sibling =
    "[[variant]]\nname = 's'\nrole = 'sibling'\nbuild.sources = ['s.cu']\nsymptom = [{ step = "
    "'run', signal = 6 }]\n";
const Files base_files{{"a.cu", {"#include \"both.h\""}}, {"both.h", {"1"}}, {"data.txt", {"1"}}};

Files with_sibling(const Files& changes = {}) {
  Files files = changes;
  files.insert(base_files.begin(), base_files.end());
  files.insert({{"s.cu", {"#include \"both.h\"\n#include \"own.h\""}}, {"own.h", {"1"}}});
  return files;
}

Record record_made_from(const Subject& row) {
  Record record;
  record.case_name = "demo";
  if (row.variant->role == Role::sibling) record.variant = row.variant->name;
  record.case_hash = row.owner->hash;
  record.row_hash = row.variant->row_hash;
  return record;
}

/// The rows whose records survive the change.
std::string still_current(const std::string& toml, const Files& files) {
  const Subjects before = subjects_of(parse_case("demo", base + sibling, with_sibling()));
  const Subjects after = subjects_of(parse_case("demo", toml, files));
  Strings names;
  for (size_t i = 0; i < before.size(); ++i) {
    if (record_made_from(before[i]).is_current_for(after[i])) names.push_back(before[i].name());
  }
  return join(names, " ");
}

}  // namespace

TEST(RowHash, AnEditMakesOnlyTheRowsThatItTouchesStale) {
  EXPECT_EQ(still_current(base + sibling, with_sibling({{"s.cu", {"2"}}, {"own.h", {"2"}}})), "");
  EXPECT_EQ(still_current(base + sibling, with_sibling({{"own.h", {"2"}}})), "demo");
  EXPECT_EQ(still_current(base + sibling + "build.flags = ['-G']", with_sibling()), "demo");
  EXPECT_EQ(still_current(replace_all(base, "11", "4") + sibling, with_sibling()), "demo.s");
  EXPECT_EQ(still_current(base + sibling, with_sibling({{"both.h", {"2"}}})), "");
  EXPECT_EQ(still_current(base + sibling, with_sibling({{"data.txt", {"2"}}})), "");
  EXPECT_EQ(still_current(base + "run.env.rate = '2'\n" + sibling, with_sibling()), "");
}

TEST(RowHash, AComputedIncludeMayReachAnyHeader) {
  const auto hash_with = [](const char* header) {
    return parse_case("demo", base + sibling,
                      with_sibling({{"a.cu", {"#include NAMED(own)"}}, {"own.h", {header}}}))
        ->reproducer.row_hash;
  };
  EXPECT_NE(hash_with("1"), hash_with("2"));
}

TEST(RowHash, ARecordOfTheFirstReleaseSurvivesANewSiblingAndNoOtherChange) {
  Record released = record_made_from(subjects_of(parse_case("demo", base, base_files))[0]);
  released.row_hash.clear();
  const auto survives = [&](const std::string& toml, const Files& files) {
    return released.is_current_for(subjects_of(parse_case("demo", toml, files))[0]);
  };
  EXPECT_TRUE(survives(base, base_files));
  EXPECT_TRUE(survives(base + sibling, with_sibling()));
  EXPECT_FALSE(survives(base + sibling, with_sibling({{"both.h", {"2"}}})));
  EXPECT_FALSE(
      survives(base + sibling + "[[variant]]\nname = 'c'\nrole = 'control'", with_sibling()));
}

TEST(CaseChange, TheNextReaderFinishesOneThatWasKilled) {
  const Scratch folder;
  write_files(folder.path(), {{"case.toml", {base}},
                              {"a.cu", {"new"}},
                              {"sub/b.h", {"old"}},
                              {".replacement/sub/b.h", {"new"}}});
  EXPECT_EQ(read_case(folder.path())->files.at("sub/b.h").content, "new");
  change_case_files(folder.path(), {{"a.cu", {"new"}}}, {{"a.cu", {"newer"}}});
  EXPECT_EQ(read_file(folder.path() / "a.cu"), "newer");
  EXPECT_EQ(list_folder(folder.path()).size(), 3U);
}

}  // namespace curepro
