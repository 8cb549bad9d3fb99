"""Updating a shop file: one value, all or nothing, and one writer at a time."""

import csv
import errno
import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.shops.shopfile import RowChanged, ShopFile, ShopFileError, read_shelf, shop_file

CLEAN = b"item,price,qty\nrice 5kg,380,14\ntea 250g,130,11\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.csv").write_bytes(CLEAN)
    return ShopFile(tmp_path / "shop.csv")


def set_rice(shop, qty):
    return shop.set_qty(shop.shelf().find("rice"), qty)


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    ("template", "old"),
    [
        ("item,price,qty\r\ncafé,14,14\r\nrice 14kg,14,@", "14"),
        ('Café\n\nQty ; Item ; Price\r  @  ; "rice" ;14,00\r\n;;\n', "14"),
        ('item,note,qty,price\n"rice","é ""14"",\n14", "@" ,14\n', "1,400"),
        ('item\tprice\tqty\tnote\nrice\t1.250\t@.00\t5" é\n', "14"),
        ("item;price;qty\nrice;37,50;@\n", "2.000"),
        (
            "Particulars,Closing Balance,,\n,Quantity,Rate,Value\nrice,@ Kgs,14.00,196.00\n",
            "14.000",
        ),
        ("Item,Rate,Stock,GST %\nrice,18,@.00 Nos,18\n", "18"),
    ],
)
def test_only_the_one_value_changes(shop, template, old, encoding):
    mark = "\ufeff" if "16" in encoding else ""
    shop.path.write_bytes((mark + template.replace("@", old)).encode(encoding))
    updated = set_rice(shop, 7)
    assert shop.path.read_bytes() == (mark + template.replace("@", "7")).encode(encoding)
    assert updated.qty == 7 and shop.shelf().find("rice") == updated


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(
    notes=st.lists(st.text('14,;\t"\r\n द🍚\u2028', max_size=6), min_size=3, max_size=3),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
)
def test_no_neighbouring_text_confuses_an_update(
    tmp_path_factory, notes, separator, quoting, encoding
):
    def saved(qty):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, quoting=quoting)
        writer.writerow(["item", "note", "qty", "price", "more"])
        writer.writerows([["tea", notes[0], 14, 14, ""], ["rice", notes[1], qty, 14, notes[2]]])
        return text.getvalue().encode(encoding)

    path = tmp_path_factory.getbasetemp() / "generated.csv"
    path.write_bytes(saved(14))
    set_rice(ShopFile(path), 250)
    assert path.read_bytes() == saved(250)


def test_an_update_never_leaves_a_file_that_would_be_refused(shop):
    saved = b"item,price,qty,notes\nrice,2500,1400,6\n"  # 15,6 could be a number with a comma
    shop.path.write_bytes(saved)
    with pytest.raises(ShopFileError, match="would not read the same"):
        set_rice(shop, 15)
    assert shop.path.read_bytes() == saved


def test_only_the_chosen_column_is_updated(shop):
    shop.path.write_bytes(b"Item,Rate,Stock,Closing Stock\nrice,14,14,14\n")
    set_rice(ShopFile(shop.path, {"qty": "Closing Stock"}), 3)
    assert shop.path.read_bytes() == b"Item,Rate,Stock,Closing Stock\nrice,14,14,3\n"


def test_the_shelf_is_kept_until_the_file_changes(shop):
    assert shop.shelf() is shop.shelf()
    info = shop.path.stat()
    shop.path.write_bytes(CLEAN.replace(b"380", b"390"))
    os.utime(shop.path, ns=(info.st_atime_ns, info.st_mtime_ns))
    assert shop.shelf().find("rice").price == 390


@pytest.mark.parametrize("edit", [(b"14", b"13"), (b"380", b"390"), (b"5kg", b"10kg")])
def test_a_changed_row_is_not_updated(shop, edit):
    seen = shop.shelf().find("rice")
    shop.path.write_bytes(CLEAN.replace(*edit))
    with pytest.raises(RowChanged, match="rice 5kg"):
        shop.set_qty(seen, 1)
    assert shop.path.read_bytes() == CLEAN.replace(*edit)


def test_edits_to_other_rows_are_kept(shop):
    seen = shop.shelf().find("rice")
    edited = CLEAN.replace(b"qty\n", b"qty\nsalt,22,40\n")
    shop.path.write_bytes(edited)
    shop.set_qty(seen, 0)
    assert shop.path.read_bytes() == edited.replace(b"14", b"0")


@pytest.mark.parametrize("qty", [-1, True, 2.0, "3", 10**9])
def test_a_bad_quantity_is_never_written(shop, qty):
    with pytest.raises(ShopFileError, match="whole number"):
        set_rice(shop, qty)
    assert shop.path.read_bytes() == CLEAN


@posix_only
def test_a_link_is_followed_and_permissions_are_kept(shop, tmp_path):
    shop.path.chmod(0o640)
    link = tmp_path / "link.csv"
    link.symlink_to(shop.path)
    set_rice(ShopFile(link), 3)
    assert link.is_symlink() and shop.shelf().find("rice").qty == 3
    assert shop.path.stat().st_mode & 0o777 == 0o640


def test_a_read_only_file_is_left_alone(shop):
    shop.path.chmod(0o444)
    with pytest.raises(ShopFileError, match="read-only"):
        set_rice(shop, 3)
    assert shop.path.read_bytes() == CLEAN


@pytest.mark.parametrize(
    ("marker", "program"), [("~$shop.csv", "Excel"), (".~lock.shop.csv#", "LibreOffice")]
)
def test_a_file_open_in_a_spreadsheet_is_left_alone(shop, marker, program):
    shop.path.with_name(marker).touch()
    with pytest.raises(ShopFileError, match=f"open in {program}"):
        set_rice(shop, 3)
    assert shop.path.read_bytes() == CLEAN


@pytest.mark.parametrize(
    ("step", "code", "message"),
    [("replace", errno.EACCES, "open in Excel"), ("fsync", errno.ENOSPC, "disk has room")],
)
def test_a_refusal_by_the_system_loses_nothing(shop, monkeypatch, step, code, message):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, step, refuse)
    with pytest.raises(ShopFileError, match=message):
        set_rice(shop, 3)
    assert shop.path.read_bytes() == CLEAN and not list(shop.path.parent.glob(".*.tmp"))


def test_waiting_for_another_writer_has_an_end(shop, monkeypatch):
    monkeypatch.setattr(shop_file, "LOCK_WAIT_SECONDS", 0)
    lock = FileLock(shop.path.with_name(".shop.csv.lock"))
    with lock, pytest.raises(ShopFileError, match="another program"):
        set_rice(shop, 3)


STALL_HALF_WAY = """
import builtins, io, sys
from helpers.shops.shopfile import ShopFile

class Stalling(io.FileIO):
    def write(self, data):
        super().write(data[: len(data) // 2])
        print("half written", flush=True)
        sys.stdin.read()

def stalling_open(path, mode="r", real=open, **options):
    return Stalling(path, mode) if mode in ("wb", "xb") else real(path, mode, **options)

shop = ShopFile(sys.argv[1])
rice = shop.shelf().find("rice")
builtins.open = stalling_open
shop.set_qty(rice, 3)
"""


def test_a_writer_killed_half_way_leaves_a_whole_file(shop):
    with python(STALL_HALF_WAY, shop.path) as writer:
        assert writer.stdout.readline().strip() == b"half written"
        writer.kill()
    assert shop.path.read_bytes() == CLEAN
    set_rice(shop, 5)  # the dead writer's lock and draft are not in the way
    assert shop.path.read_bytes() == CLEAN.replace(b"14", b"5")
    assert not list(shop.path.parent.glob(".*.tmp"))


ADD_FORTY = """
import sys
from helpers.shops.shopfile import RowChanged, ShopFile

shop, added = ShopFile(sys.argv[1]), 0
shop.set_qty(shop.shelf().find("tea"), 11)  # changes nothing, but loads every import
print("ready", flush=True)
sys.stdin.read()
while added < 40:
    rice = shop.shelf().find("rice")
    try:
        shop.set_qty(rice, rice.qty + 1)
        added += 1
    except RowChanged:
        pass
"""


def test_two_processes_at_once_lose_no_update(shop):
    with python(ADD_FORTY, shop.path) as first, python(ADD_FORTY, shop.path) as second:
        assert [writer.stdout.readline().strip() for writer in (first, second)] == [b"ready"] * 2
        first.stdin.close()
        second.stdin.close()
    assert (first.returncode, second.returncode) == (0, 0)
    assert shop.path.read_bytes() == CLEAN.replace(b"14", b"94")


def test_threads_sharing_a_shop_file_lose_no_update(shop):
    shop.path.write_bytes(CLEAN + b"".join(b"pen %d,5,1\n" % n for n in range(8)))
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda item: shop.set_qty(item, 99), shop.shelf().items))
    assert [item.qty for item in read_shelf(shop.path).items] == [99] * 10
