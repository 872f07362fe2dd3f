"""What is left, and what is said, when writing a file goes wrong."""

import errno
import os
import sys

import pytest

from tests.support import python
from wekacs.base.files import replacing

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@posix_only
def test_the_draft_of_a_killed_process_is_cleared_and_that_of_a_living_one_is_not(tmp_path):
    source = "import os\nfrom wekacs.base.files import replacing\n"
    with replacing(tmp_path / "slow.csv") as living:
        python(source + f"with replacing({str(tmp_path / 'a.csv')!r}): os._exit(9)")
        assert len(names_in(tmp_path)) == 2
        with replacing(tmp_path / "b.csv"):
            pass
        assert names_in(tmp_path) == [living.name, "b.csv"]
    assert names_in(tmp_path) == ["b.csv", "slow.csv"]


def test_other_drafts_go_after_a_day_and_the_users_files_never(tmp_path):
    old = [".0123456789ab.part.csv", ".00000000-7-0123456789ab.part"]
    fresh, users = ".00000000-999999999-0123456789ab.part.csv", [".notes.part", "film.part"]
    for name in (*old, fresh, *users):
        (tmp_path / name).touch()
    for name in (*old, *users):
        os.utime(tmp_path / name, (10**9, 10**9))
    with replacing(tmp_path / "out"):
        pass
    assert names_in(tmp_path) == sorted([fresh, *users, "out"])


@posix_only
def test_a_write_that_finds_no_room_names_the_file(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    done = python(
        "import resource\nfrom wekacs.base.files import replacing\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
        f"with replacing({str(path)!r}) as draft: draft.write_bytes(bytes(1000))"
    )
    assert done.stderr.endswith(f"{os.strerror(errno.EFBIG)}: {str(path)!r}\n")
    assert (names_in(tmp_path), path.read_text()) == (["out.csv"], "old")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_so_does_a_full_device():
    with pytest.raises(OSError, match=r"No space.*/dev/full"), replacing("/dev/full") as draft:
        draft.write_text("a")


def test_another_failure_is_not_blamed_on_the_file(tmp_path):
    with pytest.raises(ConnectionResetError) as caught, replacing(tmp_path / "out"):
        raise OSError(errno.ECONNRESET, "reset")
    assert caught.value.filename is None
