#include "unit/support.hpp"
#include "util/os/scratch.hpp"

namespace curepro {

TEST(FilesBelow, FollowsLinksAndFindsEachFileOnce) {
  const Scratch scratch;
  const fs::path tree = scratch.path() / "tree";
  write_files(scratch.path(), {{"tree/src/a.cu", {}},
                               {"tree/src/named.cu", {}},
                               {"tree/.libs/b.o", {}},
                               {"tree/.git/c", {}},
                               {"outside/d.cuh", {}}});
  make_link("../outside", tree / "common");
  make_link("src", tree / "alias");
  make_link("..", tree / "src/up");
  make_link("src/a.cu", tree / "a-link.cu");
  make_link("gone", tree / "dangling");
  make_link("loop", tree / "loop");

  const FoundFiles files = files_below({tree, tree / "src", tree / "src/named.cu"});
  EXPECT_EQ(files.named, Paths{tree / "src/named.cu"});
  EXPECT_EQ(files.found, (Paths{tree / ".libs/b.o", tree / "common/d.cuh", tree / "src/a.cu"}));
  EXPECT_EQ(files.hidden, Paths{tree / ".git"});
  ASSERT_EQ(files.unreadable.size(), 2U);
  EXPECT_EQ(files.unreadable[0].path, tree / "dangling");
  EXPECT_EQ(files.unreadable[1].path, tree / "loop");
  EXPECT_TRUE(mentions_text(error_of([&] { files_below({tree / "absent"}); }), "there is no"));
}

}  // namespace curepro
