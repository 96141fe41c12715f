#include "results/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "results/record_file.hpp"
#include "results/torn_line.hpp"
#include "unit/support.hpp"
#include "util/coverage.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

void write_report(const fs::path& name, Document kind = Document::sarif,
                  const Strings& others = {}) {
  OutputFile file(kind);
  file.claim(name, others);
  file.write([] { return "report"; });
}

TEST(OutputFile, ReplacesOnlyAnEarlierDocumentOfItsKind) {
  const Scratch folder;
  struct Row {
    const char* name;
    const char* content;
    Document kind;
    bool replaced;
  };
  for (const Row& row : {Row{"a.cu", "#include <x>\n", Document::markdown, false},
                         Row{"Makefile", "# rules\n", Document::markdown, false},
                         Row{"build.log", "nvcc -c a.cu\n", Document::sarif, false},
                         Row{"db.json", "[{\"file\": \"a.cu\"}]", Document::catalogue, false},
                         Row{"records.xml", R"({"case":"a","format":1})", Document::junit, false},
                         Row{"pom.xml", "<project/>", Document::junit, false},
                         Row{"run.sh", "#!/bin/sh\nmake\n", Document::pack, false},
                         Row{"old.json", "{\n  \"runs\": []}", Document::sarif, true},
                         Row{"old", "## curepro: 0 of 1\n", Document::markdown, true},
                         Row{"old.md", "anything", Document::markdown, true},
                         Row{"empty", "", Document::junit, true}}) {
    const fs::path file = folder.path() / row.name;
    write_file(file, row.content);
    if (row.replaced) {
      write_report(file, row.kind);
    } else {
      EXPECT_TRUE(mentions_text(error_of([&] { write_report(file, row.kind); }), "left as it is"));
    }
    EXPECT_EQ(read_file(file), row.replaced ? "report" : row.content) << row.name;
  }
}

TEST(OutputFile, RefusesAnInputUnderAnyName) {
  const Scratch folder;
  const fs::path input = folder.path() / "in.sarif";
  write_file(input, "mine");
  make_link(input, folder.path() / "soft.sarif");
  fs::create_hard_link(input, folder.path() / "hard.sarif");
  for (const char* name : {"in.sarif", "soft.sarif", "hard.sarif"}) {
    const auto write = [&] { write_report(folder.path() / name, Document::sarif, {input}); };
    EXPECT_TRUE(mentions_text(error_of(write), "to read"));
  }
  EXPECT_EQ(read_file(input), "mine");
}

TEST(OutputFile, WritesThroughLinksAndPipes) {
  const Scratch folder;
  make_link("later/target", folder.path() / "link");
  write_report(folder.path() / "link");
  EXPECT_TRUE(fs::is_symlink(folder.path() / "link"));
  EXPECT_EQ(read_file(folder.path() / "later/target"), "report");

  const fs::path pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const Descriptor reader = open_file(pipe, O_RDONLY | O_NONBLOCK);
  write_report(pipe);
  std::string got(6, ' ');
  EXPECT_EQ(read(reader.get(), got.data(), got.size()), 6);
  EXPECT_EQ(got, "report");
}

TEST(Coverage, IsGreenOnlyWithSomethingJudgedAndNothingLeftOut) {
  Coverage coverage("file");
  EXPECT_EQ(coverage.status().code(), 77);
  coverage.accepted();
  EXPECT_EQ(coverage.status().code(), 77);
  coverage.passes(2);
  EXPECT_EQ(coverage.status().code(), 0);
  coverage.left_out("a.zip", "it is damaged");
  EXPECT_EQ(coverage.status().code(), 77);
  EXPECT_EQ(coverage.count(), "2 of 4 files judged, 1 left out, 1 accepted");
  coverage.fails();
  EXPECT_EQ(coverage.status().code(), 1);
}

TEST(TornLine, TheWholeRecordsAreFoundWhereverTheTearAndWhateverTheOrderOfFields) {
  const std::string record = R"({"z":{"arch":"{\"format\":1}\\"},"format":1,"a":[{"b":"{"}]})";
  for (size_t cut = 1; cut < record.size(); ++cut) {
    const std::string torn = record.substr(0, cut);
    const Salvage salvage = salvage_records(fmt::format("{0}{1}{0}{1}", record, torn));
    EXPECT_EQ(salvage.whole, std::vector<Json>(2, parse_json(record))) << cut;
    EXPECT_TRUE(salvage.ends_torn);
  }
  EXPECT_FALSE(salvage_records(record + record + "\r").lost_any);
}

TEST(RecordWriter, AddsToRecordsAndToNoOtherJson) {
  const Scratch folder;
  const fs::path file = folder.path() / "r.jsonl";
  for (const char* other : {R"({"name":"x"})", "{\"case\":\"a\",\"level\":\"seen\"}\n",
                            "{\"format\":1,\n\"builds\":[]}", "{\\rtf1 text}"}) {
    write_file(file, other);
    EXPECT_TRUE(mentions_text(error_of([&] { RecordWriter{file}; }), "other than records"))
        << other;
  }
  for (const char* records : {"{\"format\":1,\"case\":\"a\"}\n{\"fo", "{\"arch\":\"sm\n{}", "{"}) {
    write_file(file, records);
    EXPECT_TRUE(holds_records(file)) << records;
  }
}

TEST(RecordFiles, ThoseThatARunLeftEmptyAreNamed) {
  const Scratch folder;
  const fs::path& top = folder.path();
  write_files(top, {{"a/full.jsonl", {"{}"}}, {"a/empty.jsonl", {""}}, {"b/r.jsonl.gz", {"x"}}});
  EXPECT_EQ(places_without_records({top / "a", top / "b"}),
            (Paths{top / "a/empty.jsonl", top / "b"}));
}

}  // namespace
}  // namespace curepro
