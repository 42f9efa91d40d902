"""The sample, the published layouts, and finding, unpacking and downloading named sets."""

import csv
import gzip
import hashlib
import io
import os
import tarfile
import threading
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from hybridlib.data import NAMED_SETS, data_folder, is_available, layouts, load
from hybridlib.errors import InputError

MBID = "f1b1cf71-bd35-4e99-8624-24a6e15f133a"
FLAGS = "|0|1" + "|0" * 16 + "|1"
LOG = (
    f'user_1\t2009-05-04T23:08:57Z\t{MBID}\tDeep Dish\t\t12" Mix\n' * 3
    + f"user_1\t2009-05-04T23:09:57Z\t{MBID}\tDeep dish\t\tOther\n"
    + 'user_1\t2009-05-03T10:00:00Z\t\t"Weird Al" Yankovic\t\t"Eat It\n' * 2
    + "user_1\t2009-05-02T10:00:00Z\t\tNA\t\tSong\n"
    + "user_1\tcut off\n"
)
FILES = {
    "ml-100k": {
        "u.data": b"2\t1\t3\t9\n1\t2\t5\t9\n",
        "u.item": f"1|Misérables|||url{FLAGS}\n2|unknown|||url|1{'|0' * 18}\n".encode("latin-1"),
        "u.user": b"1|24|M|writer|85711\n2|53|F|other|94043\n",
    },
    "ml-1m": {
        "ratings.dat": b"2::1::3::9\n1::2::5::9\n",
        "movies.dat": "1::Léon: A (1994)::Crime|Drama\n2::B::War\n3::C::War\n".encode("latin-1"),
        "users.dat": b"1::F::25::10::48067\n2::M::56::16::70072\n",
    },
    "ml-10m": {
        "ratings.dat": b"2::1::3.5::9\n1::2::5::9\n",
        "movies.dat": "1::Léon (1994)::Crime\n2::B::(no genres listed)\n".encode(),
    },
    "lastfm-2k": {
        "user_artists.dat": b"userID\tartistID\tweight\r\n2\t1\t30\r\n2\t2\t7\r\n",
        "artists.dat": b'id\tname\turl\tpictureURL\n1\t"Weird Al" Y\tu\tp\n2\tnull\tu\t\n',
    },
    "lastfm-1k": {
        "userid-timestamp-artid-artname-traid-traname.tsv": LOG.encode(),
        "userid-profile.tsv": b"#id\tgender\tage\tcountry\tregistered\nuser_1\tf\t\tPeru\tFeb 1\n",
    },
}
EXPECTED = {
    "ml-100k": (
        [[1, 2, 5], [2, 1, 3]],
        [["Misérables", "Action|Western"], ["unknown", ""]],
        "age=18|gender=M|occupation=writer",
    ),
    "ml-1m": (
        [[1, 2, 5], [2, 1, 3]],
        [["Léon: A (1994)", "Crime|Drama"], ["B", "War"]],
        "gender=F|age=25|occupation=10",
    ),
    "ml-10m": ([[1, 2, 5], [2, 1, 3.5]], [["Léon (1994)", "Crime"], ["B", ""]], ""),
    "lastfm-2k": ([[2, 1, 30], [2, 2, 7]], [['"Weird Al" Y', ""], ["null", ""]], ""),
    "lastfm-1k": (
        [["user_1", '"Weird Al" Yankovic', 2], ["user_1", "NA", 1], ["user_1", MBID, 4]],
        [['"Weird Al" Yankovic', ""], ["NA", ""], ["Deep Dish", ""]],
        "gender=F|country=Peru",
    ),
}


def archive_name(name):
    return layouts.PUBLISHED[name][0].rpartition("/")[2]


def archive(name):
    folder, buffer = layouts.PUBLISHED[name][2].partition("/")[0], io.BytesIO()
    if archive_name(name).endswith(".zip"):
        with zipfile.ZipFile(buffer, "w") as zipped:
            for file, content in FILES[name].items():
                zipped.writestr(f"{folder}/{file}", content)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
            for file, content in FILES[name].items():
                entry = tarfile.TarInfo(f"{folder}/{file}")
                entry.size = len(content)
                tar.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def contents(data):
    return (
        data.ratings.values.tolist(),
        data.items.iloc[:, :2].values.tolist(),
        data.users.iloc[0, 0],
    )


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty data folder, with every set published on a loopback server."""
    reply = {"status": 404, "body": b"", "missing": 0}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(reply["status"])
            self.send_header("Content-Length", str(len(reply["body"]) + reply["missing"]))
            self.end_headers()
            self.wfile.write(reply["body"])

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name, published in layouts.PUBLISHED.items():
            url = f"http://127.0.0.1:{server.server_port}/{archive_name(name)}"
            monkeypatch.setitem(layouts.PUBLISHED, name, (url, *published[1:]))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HYBRIDLIB_DATA", str(tmp_path))
        yield tmp_path, reply
        server.shutdown()


def test_sample_is_what_its_files_say():
    data = load()
    with gzip.open(layouts.SAMPLE / "ratings.csv.gz", "rt") as file:
        rows = sorted([int(u), int(i), float(r)] for u, i, r, _ in list(csv.reader(file))[1:])
    assert data.ratings.values.tolist() == rows
    assert (data.name, len(rows), len(data.users), len(data.items)) == ("sample", 100004, 671, 9066)
    assert data.items.loc[[1, 108583], "title"].tolist() == ["Toy Story (1995)", "108583"]
    assert len(data.notes) == 1
    assert load("sample").fingerprint == data.fingerprint
    assert data.fingerprint.startswith("afcf25f222b1338b")  # saved frontiers depend on it
    as_files = load(layouts.SAMPLE)
    assert as_files.ratings.equals(data.ratings) and as_files.items.equals(data.items)
    assert as_files.times.tolist() == data.times.tolist()


@pytest.mark.parametrize("name", NAMED_SETS)
def test_archive_put_in_place_is_unpacked(home, name):
    folder, _ = home
    assert not is_available(name)
    saved = folder / archive_name(name)
    saved.write_bytes(archive(name))
    assert is_available(name)
    assert contents(load(name)) == EXPECTED[name]
    saved.unlink()
    assert [path.name for path in folder.iterdir()] == [name]
    assert load(name).name == name
    assert contents(load(folder / name)) == EXPECTED[name]


def test_folder_may_keep_the_publishers_name(home):
    zipfile.ZipFile(io.BytesIO(archive("ml-10m"))).extractall(home[0])
    assert contents(load("ml-10m")) == EXPECTED["ml-10m"]


def test_read_only_folder_is_left_alone(home, monkeypatch):
    (home[0] / "ml-1m.zip").write_bytes(archive("ml-1m"))
    monkeypatch.setattr(os, "access", lambda *args: False)
    assert contents(load("ml-1m")) == EXPECTED["ml-1m"]
    assert [path.name for path in home[0].iterdir()] == ["ml-1m.zip"]


def test_published_zip_loads_by_path(tmp_path):
    (tmp_path / "films.zip").write_bytes(archive("ml-1m"))
    assert contents(load(tmp_path / "films.zip")) == EXPECTED["ml-1m"]


def test_listening_log_is_known_under_any_name_and_summed_over_blocks(tmp_path):
    (tmp_path / "log.tsv").write_bytes(LOG.encode() * 10_000 + b"user_1\t?\t\tNA\t\tx\n")
    data = load(tmp_path / "log.tsv")
    assert data.ratings["rating"].tolist() == [20_000, 10_001, 40_000]
    assert data.times.tolist() == [1241344800, 1241258400, 1241478597]  # the latest plays
    assert "Dropped 10,000 rows" in repr(data)


@pytest.mark.parametrize("name", ["ml-1m", "lastfm-1k"])
def test_damaged_archive_leaves_no_folder(home, name):
    saved = home[0] / archive_name(name)
    saved.write_bytes(archive(name)[:150])
    with pytest.raises(InputError, match="fresh copy"):
        load(name)
    assert list(home[0].iterdir()) == [saved]


def test_download(home, monkeypatch):
    body = archive("ml-1m")
    home[1].update(status=200, body=body)
    url, _, ratings = layouts.PUBLISHED["ml-1m"]
    checked = url, hashlib.sha256(body).hexdigest(), ratings
    monkeypatch.setitem(layouts.PUBLISHED, "ml-1m", checked)
    assert contents(load("ml-1m")) == EXPECTED["ml-1m"]


@pytest.mark.parametrize(("status", "missing"), [(404, 0), (200, 0), (200, 999)])
def test_failed_download_leaves_nothing_and_says_what_to_put_where(home, status, missing):
    folder, reply = home
    reply.update(status=status, body=b"not the archive", missing=missing)
    with pytest.raises(InputError) as error:
        load("ml-1m")
    assert layouts.PUBLISHED["ml-1m"][0] in str(error.value)
    assert str(folder / "ml-1m.zip") in str(error.value)
    assert list(folder.iterdir()) == []


def test_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="ml-100k, ml-1m"):
        load("ml-2m")


@pytest.mark.parametrize(
    ("name", "file", "sep", "shape"),
    [
        ("ml-100k", "u.data", "\t", (100_000, 943, 1682)),
        ("ml-1m", "ratings.dat", "::", (1_000_209, 6040, 3706)),
        ("lastfm-2k", "user_artists.dat", "\t", (92_834, 1892, 17_632)),
    ],
)
def test_real_sets_agree_with_a_plain_reading(tmp_path, name, file, sep, shape):
    if not is_available(name):
        pytest.skip(f"{name} is not in {data_folder().name}")
    data, totals = load(name), Counter()
    folder = layouts.folder_of(name, tmp_path)
    for line in (folder / file).read_text().splitlines():
        if line[0].isdigit():
            _, item, value, *_ = line.split(sep)
            totals[int(item)] += int(value)
    assert load(folder / file).ratings.equals(data.ratings)
    assert (len(data.ratings), len(data.users), len(data.items)) == shape
    assert data.ratings.groupby("item")["rating"].sum().to_dict() == totals


def test_an_archive_cannot_write_outside_its_folder(home, monkeypatch):
    monkeypatch.setitem(FILES["lastfm-1k"], "../../../outside.txt", b"x")
    (home[0] / archive_name("lastfm-1k")).write_bytes(archive("lastfm-1k"))
    with pytest.raises(InputError, match="OutsideDestination"):
        load("lastfm-1k")
    assert not list(home[0].rglob("outside.txt"))
