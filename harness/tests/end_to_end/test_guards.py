"""`guards` as a command. Its rules are in unit/workflow/guards_test.cpp."""

import pytest
from support import replace_file


def guards(user, status=1):
    return user.json("guards", "src", "--cuda", ">=12.0", status=status)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_guard_has_its_line_status_and_range(user, ending):
    own = "#ifdef __CUDACC__\n#define MY_CUDA (CUDA_VERSION / 10)\n#else\n#define MY_CUDA 0\n#endif"
    replace_file(user.folder / "src/own.h", f"#define MY_NUMBER(a, b) (a * 100 + b)\n{own}")
    condition = "MY_CUDA >= MY_NUMBER(12, 4) && OTHER"
    source = ["\ufeff/*", "#if CUDA_VERSION < 1000", "*/", "  # if \\", f"{condition} // note"]
    replace_file(user.folder / "src/a.cu", ending.join([*source, "#endif"]))
    script = ["\ufeffIF(CUDA_VERSION VERSION_LESS 11.2) # if(CUDA_VERSION LESS 1)"]
    script += ["elseif(CUDA_VERSION", "  LESS 13)", "endif()"]
    replace_file(user.folder / "src/CMakeLists.txt", ending.join(script))
    assert [(r["line"], r["guard"], r["status"], r["holds_for"]) for r in guards(user)] == [
        (1, "CUDA_VERSION VERSION_LESS 11.2", "never", "<=11.1"),
        (2, "CUDA_VERSION LESS 13", "live", "<=12.9"),
        (4, condition, "live", ">=12.4"),
    ]


def test_a_workaround_is_compared_with_the_case_that_it_cites(user):
    text = "// For cicc-source-in-ptx.\n#if __CUDACC_VER_MAJOR__ == 12\n#endif\n\n"
    text += "#if CUDA_VERSION < 12060 // See IPPL-framework/ippl#564.\n#endif\n"
    text += "#if CUDA_VERSION < 12040\n#endif\n"
    replace_file(user.folder / "src/a.cu", text)
    wide, narrow, other = guards(user)
    assert wide["case"] == "cicc-source-in-ptx" and "only in >=12.1 <12.2.1" in wide["detail"]
    assert "also in >=12.6 <=13.1, where this guard is off" in narrow["detail"]
    assert other["case"] is None
    user.curepro("guards", "src", "--cuda", ">=12.0", "--accept", "src/a.cu:5")


def test_what_cannot_be_read_is_not_green(user):
    (user.folder / "src").mkdir()
    assert guards(user, status=77) == []
    (user.folder / "src/a.cu").write_text("#if CUDA_VERSION < 11000\n#endif", encoding="utf-16")
    assert "UTF-8" in guards(user, status=77)[0]["detail"]
