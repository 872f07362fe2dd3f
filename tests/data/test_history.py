"""Project, release, effort, time and defect counts of a user's own data."""

import pickle

import numpy as np
import pandas as pd
import pytest

import wekacs
from wekacs.data import as_dataset

TABLE = """when,day,unclear,kind,loc,bug
2020/10/1,3,01/02/2020,a,10,0
2020/9/30,01,03/02/2020,b,20,3
,2,04/02/2020,a,30,1
"""
DATES = [pd.Timestamp("2020-10-01"), pd.Timestamp("2020-09-30"), pd.NaT]


@pytest.fixture
def read(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text(TABLE)
    return lambda ignore=(), **options: wekacs.read(path, ignore=["unclear", *ignore], **options)


def history(data):
    return data.project, data.release, data.effort, data.time


def test_history_is_kept_by_parts_and_copies_and_is_not_in_the_fingerprint(read):
    data = read(project="p", release=np.int64(2), effort="loc", time="when")
    for each in (data, data.take([1]), as_dataset(data), pickle.loads(pickle.dumps(data))):
        assert history(each) == ("p", 2, "loc", "when")
        assert list(each.X) == ["day", "kind", "loc"]
    assert type(data.release) is int
    assert history(read()) == (None,) * 4
    assert data.fingerprint() == read(ignore=["when"]).fingerprint()


def test_arguments_overrule_the_catalogue_and_leave_the_original():
    data = wekacs.read("django-5.0")
    assert history(as_dataset(data, project="p", release=0, time="loc")) == ("p", 0, None, "loc")
    assert history(data) == ("django", 2, None, None)
    assert wekacs.read("django-5.0", release=0.5).release == 0.5


def test_time_is_learned_from_only_if_kept(read):
    data = read(time="when", keep="when")
    assert "when" in data.X
    assert "when" in as_dataset(data).X
    assert "when" not in as_dataset(read(time="when"), nominal="when").X


def test_time_that_was_read_as_text_becomes_dates_or_numbers(read):
    assert read(time="when", ignore=["when"]).frame["when"].tolist() == DATES
    assert read(time="day", ignore=["day"]).frame["day"].tolist() == [3, 1, 2]
    frame = pd.DataFrame({"when": ["2020/10/1", "2020/9/30", None], "bug": [0, 1, 0]})
    assert as_dataset(frame, time="when").frame["when"].tolist() == DATES


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"release": "1.10"}, "must be a number, not '1.10'.*sort before 1.9"),
        ({"release": True}, "must be a number"),
        ({"release": float("nan")}, "must be a number"),
        ({"project": 3}, "project must be a name"),
        ({"project": " "}, "project must be a name"),
        ({"effort": "lok"}, "Unknown effort column 'lok'. Did you mean 'loc'"),
        ({"effort": ["loc"]}, "name of one column"),
        ({"effort": "kind"}, "must hold numbers"),
        ({"effort": "bug"}, "both the class and the effort. target="),
        ({"time": "wen"}, "Unknown time column 'wen'"),
        ({"time": "kind"}, "'a' is no date"),
        ({"time": "unclear"}, "day or the month first"),
        ({"time": "when", "nominal": "when"}, "both labels and the time"),
    ],
)
def test_a_bad_value_is_refused_with_the_files_name(read, options, message):
    with pytest.raises(wekacs.WekacsError, match=rf"own\.csv: .*{message}"):
        read(**options)


def test_only_a_class_that_is_read_as_a_count_has_defect_counts(read):
    assert read().defect_counts().tolist() == [0, 3, 1]
    assert read().take([1, 2]).defect_counts().tolist() == [3, 1]
    for options in ({"nominal": "bug"}, {"target": "loc"}, {"faulty_if_any": "bug"}):
        assert read(**options).defect_counts() is None
