"""Saved answers. ``answers-N.json`` is an export of version N: every later site must read it."""

import json
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import Error, expect

from tests import SITE

CHAPTER = "02-logistic-regression.html"
FIXTURE = Path(__file__).with_name("answers-1.json")
EXPORT = json.loads(FIXTURE.read_text("utf-8"))
VERSION_2 = json.loads(FIXTURE.with_name("answers-2.json").read_text("utf-8"))
LAB = "labs/03-logistic-regression.html"
RIGHT, WRONG = 'check_answer("2.1", 0.731)', 'check_answer("2.1", 0.5)'
BACK, OTHER = "Back to your right answer", "Back to your other draft"
FILL_STORAGE = """() => {
  for (let size = 2 ** 22, i = 0; size >= 1; i++) {
    try { localStorage.setItem(`x${i}`, "x".repeat(size)); } catch { size /= 2; }
  }
}"""


def press(page, name):
    box = page.locator(".live-answers")
    if box.get_attribute("open") is None:
        box.locator("summary").click()
    box.get_by_role("button", name=name, exact=True).click()


def import_(page, content):
    text = content if isinstance(content, str) else json.dumps(content)
    status = page.locator(".live-answers [role=status]")
    status.evaluate("status => status.textContent = ''")
    with page.expect_file_chooser() as chooser:
        press(page, "Import")
    chooser.value.set_files({"name": "a.json", "mimeType": "text/plain", "buffer": text.encode()})
    expect(status).not_to_be_empty()
    return status.inner_text()


def export(page):
    with page.expect_download() as download:
        press(page, "Export")
    return json.loads(Path(download.value.path()).read_text("utf-8"))


def codes(page):
    """What an export holds, without its times."""
    answers = export(page)["answers"].items()
    return {id: {part: text["code"] for part, text in parts.items()} for id, parts in answers}


def version_1(code, right=False, year=2999):
    answer = {"code": code, "right": right, "saved": f"{year}-01-01T00:00:00Z"}
    return EXPORT | {"answers": {"2.1": answer}}


def store_as_version_1(page):
    for id, answer in EXPORT["answers"].items():
        entry = [f"mini_ml.answer.{id}", json.dumps({"version": 1} | answer)]
        page.evaluate("entry => localStorage.setItem(...entry)", entry)


@pytest.mark.parametrize("source", ["export", "storage"])
def test_answers_of_version_1_fill_editors_and_contents_and_come_out_whole(reader, cell, source):
    page = reader(CHAPTER)
    if source == "export":
        assert import_(page, "\ufeff" + FIXTURE.read_text("utf-8")) == "Imported 3 answers."
    else:
        store_as_version_1(page)
        page.reload()
    expect(cell(page, "2.1").editor).to_contain_text("# σ(1)")
    expect(cell(page, "2.1").tick).to_be_visible()
    expect(cell(page, "2.2").tick).to_be_hidden()
    count = page.locator(".live-cell").count()
    expect(page.locator(".bd-docs-nav a.current .live-count")).to_have_text(f"1/{count} right")
    exported = export(page)["answers"]
    for id, old in EXPORT["answers"].items():
        text = {"code": old["code"], "saved": old["saved"]}
        assert exported.pop(id) == {"draft": text} | ({"passed": text} if old["right"] else {})
    assert exported == {}


def test_an_export_of_version_2_opens_with_every_part_and_comes_out_unchanged(reader, cell):
    page = reader(LAB)
    assert import_(page, VERSION_2) == "Imported 3 answers."
    expect(cell(page, 0).editor).to_contain_text("# my own")
    assert export(page) == VERSION_2
    stored = json.loads(page.evaluate("localStorage['mini_ml.site:/html/:answer.2.1']"))
    assert stored == {"version": 2} | VERSION_2["answers"]["2.1"]
    assert import_(page, VERSION_2) == "The file holds nothing new."
    page = reader(CHAPTER)
    cell(page, "2.2").button(OTHER).click()
    expect(cell(page, "2.2").editor).to_have_text("second_probability = 0.4")


def test_an_export_carries_the_readers_name_and_an_import_does_not_change_it(reader):
    page, name = reader("setup.html"), "学生 1/O'Sample"
    page.locator(".live-answers summary").click()
    page.get_by_label("Your name").press_sequentially(f" {name} ")
    page.reload()
    assert import_(page, VERSION_2 | {"name": "A friend"}) == "Imported 3 answers."
    assert export(page) == VERSION_2 | {"name": name}
    for saved in ["mini_ml-answers-学生-1-O-Sample.json", "mini_ml-answers.json"]:
        with page.expect_download() as download:
            press(page, "Export")
        assert download.value.suggested_filename == saved
        page.get_by_label("Your name").clear()
    assert export(page) == VERSION_2


def test_two_copies_on_one_host_each_start_from_version_1_and_then_go_their_own_ways(
    reader, cell, site
):
    one = reader("setup.html")
    store_as_version_1(one)
    copy = site.replace("/html/", "/html/next-year/")
    one.context.route(
        f"{copy}**", lambda r: r.fulfill(response=r.fetch(url=r.request.url.replace(copy, site)))
    )
    one, other = reader(CHAPTER), reader(f"../next-year/book/{CHAPTER}")
    start = codes(other)
    cell(one, "2.2").button("Reset").click()
    cell(one, "2.3").write("mine = 1")
    assert len(one.evaluate("JSON.parse(localStorage['mini_ml.answer.2.2']).code")) > 20
    one.evaluate("localStorage.removeItem('mini_ml.answer.2.1')")  # as an older site would
    one.reload()
    expect(cell(one, "2.2").editor).to_contain_text("= ...")
    assert list(codes(one)) == ["2.1", "2.2", "2.3", "lab3.1"]
    assert codes(other) == start and list(start) == list(EXPORT["answers"])


def test_a_bad_import_says_why_and_changes_nothing_and_an_old_one_spares_later_work(reader, cell):
    page = reader(CHAPTER)
    cell(page, "2.2").write("later = 1")
    before = export(page)
    good = EXPORT["answers"]["2.1"]
    for content, reason in [
        ("", "not an export"),
        ("null", "not an export"),
        (FIXTURE.read_text("utf-8")[:-30], "not an export"),
        ({"cells": [], "nbformat": 4}, "not an export"),
        (EXPORT | {"answers": [good]}, "not an export"),
        (EXPORT | {"version": 3}, "has version 3"),
        (EXPORT | {"version": 2}, "2.1 in this file is damaged"),
        (EXPORT | {"answers": {"2.1": good, "2.3": None}}, "2.3 in this file is damaged"),
        (EXPORT | {"answers": {"2.1": good | {"saved": "soon"}}}, "2.1 in this file is damaged"),
        (VERSION_2 | {"answers": {"2.1": {"passed": True}}}, "2.1 in this file is damaged"),
    ]:
        message = import_(page, content)
        assert reason in message and "Nothing was changed" in message
    assert export(page) == before

    page.evaluate("localStorage['mini_ml.answer.2.4'] = '{damaged'")
    from_the_past = json.dumps(EXPORT).replace("2026-", "2001-")
    assert "Kept your later work on 2.2" in import_(page, from_the_past)
    assert codes(page)["2.2"] == {"draft": "later = 1", "aside": EXPORT["answers"]["2.2"]["code"]}


def test_an_import_keeps_a_right_answer_says_what_it_replaces_and_can_be_undone(reader, cell):
    page = reader(CHAPTER)
    answer = cell(page, "2.1")
    assert import_(page, version_1(RIGHT, True, 2020)) == "Imported 1 answer."
    before = export(page)
    message = import_(page, version_1(WRONG))
    assert "draft replaced yours in 2.1. Your right answer is kept in 2.1." in message
    assert codes(page) == {"2.1": {"draft": WRONG, "passed": RIGHT}}
    expect(answer.tick).to_be_hidden()
    page.reload()
    press(page, "Undo import")
    assert export(page) == before
    expect(answer.tick).to_be_visible()

    newer = json.loads(json.dumps(EXPORT).replace("2026-", "2021-"))
    assert "right answer replaced yours in 2.1" in import_(page, newer)
    cell(page, "2.2").write("since = 1")
    press(page, "Undo import")
    expect(page.locator(".live-answers")).to_contain_text("undone, except in 2.2")
    assert codes(page) == {"2.1": {"draft": RIGHT, "passed": RIGHT}, "2.2": {"draft": "since = 1"}}

    cell(page, "2.2").button("Reset").click()  # an older backup brings back a tick
    import_(page, EXPORT | {"answers": {"2.2": version_1("old = 1", True, 2001)["answers"]["2.1"]}})
    expect(cell(page, "2.2").tick).to_be_visible()


def test_full_storage_is_announced_and_loses_nothing(reader, cell):
    page = reader(CHAPTER)
    first, second = cell(page, "2.1"), cell(page, "2.3")
    first.write("kept = 1")
    page.evaluate("localStorage.spare = 'x'.repeat(500)")
    page.evaluate(FILL_STORAGE)
    second.write("not_stored = 2")
    expect(second.root.get_by_role("alert")).to_contain_text("not saved")
    before = codes(page)
    assert before == {"2.1": {"draft": "kept = 1"}, "2.3": {"draft": "not_stored = 2"}}

    page.evaluate("localStorage.removeItem('spare')")  # room for some of the file, but not all
    assert "storage is full" in import_(page, json.dumps(EXPORT).replace("2026-", "2999-"))
    assert codes(page) == before
    second.write("stored = 3")
    expect(second.root.get_by_role("alert")).to_be_hidden()


def test_no_undo_tab_crash_or_reset_loses_an_answer(reader, cell):
    one, other = reader(CHAPTER), reader(CHAPTER)
    cell(one, "2.2").write("from_one = 1")
    cell(one, "2.1").write("first_try = 1")
    assert "Right" in cell(other, "2.1").run(RIGHT)
    expect(cell(other, "2.2").editor).to_have_text("from_one = 1")
    expect(cell(one, "2.1").tick).to_be_visible()
    other.reload()
    for tab in (one, other):
        cell(tab, "2.1").editor.click()
        tab.keyboard.press("ControlOrMeta+z")
        expect(cell(tab, "2.1").editor).to_have_text(RIGHT)

    other.close()
    cell(one, "2.3").write("just_typed = 3")
    with one.expect_event("crash"), pytest.raises(Error):
        one.goto("chrome://crash")
    reader.requests[:] = [url for url in reader.requests if not url.startswith("chrome:")]
    page = reader(CHAPTER)
    expect(cell(page, "2.3").editor).to_have_text("just_typed = 3")

    answer = cell(page, "2.1")
    expect(answer.tick).to_be_visible()
    assert "Not yet" in answer.run(WRONG)
    expect(answer.tick).to_be_hidden()
    answer.button(BACK).click()
    expect(answer.tick).to_be_visible()
    answer.button("Reset").click()
    page.reload()
    expect(answer.editor).to_contain_text("= ...")
    answer.button(OTHER).click()
    assert codes(page)["2.1"] == {"draft": WRONG, "passed": RIGHT}


def test_a_tick_needs_an_answer_that_passes_on_a_fresh_page(reader, cell):
    page = reader(CHAPTER)
    answer, check = cell(page, "2.1"), '\ncheck_answer("2.1", probability)'
    assert "Right" in answer.run("probability = 0.731" + check)
    assert "NameError" in answer.run("probabilty = 0.2" + check)
    assert codes(page)["2.1"]["passed"] == "probability = 0.731" + check

    import_(page, version_1("probabilty = 0.3" + check, right=True))  # as version 1 ticked it
    expect(answer.tick).to_be_visible()
    answer.run()
    expect(answer.tick).to_be_hidden()
    assert codes(page)["2.1"]["draft"] == "probabilty = 0.3" + check


def test_the_browser_is_asked_to_keep_the_answers_and_many_unexported_ones_get_a_reminder(
    reader, cell
):
    page = reader(CHAPTER)
    page.evaluate("() => { navigator.storage.persist = async () => (window.asked = true); }")
    import_(page, EXPORT)  # these are in a file already
    for number in ("2.2", "2.3", "2.4"):
        cell(page, number).write("draft = 1")
    answer = cell(page, "2.1")
    assert "only in this browser" not in answer.run(RIGHT) + answer.root.inner_text()
    assert page.evaluate("window.asked")
    cell(reader(LAB), "lab3.2").write("draft = 2")
    expect(answer.root.get_by_text("5 answers are only in this browser")).to_be_visible()
    expect(page.locator(".live-answers summary")).to_contain_text("5 not exported")
    with page.expect_download():
        answer.button("Export").click()
    expect(answer.button("Export")).to_be_hidden()


def test_the_downloaded_notebook_holds_the_readers_code_and_is_otherwise_the_books(reader, cell):
    page = reader(CHAPTER)
    import_(page, VERSION_2)
    cell(page, "2.4").write("是 = '</script>'")
    with page.expect_download() as download:
        page.locator("a.btn-download-source-button").dispatch_event("click")
    got = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(got)
    book = nbformat.read((SITE / "_sources/book" / CHAPTER).with_suffix(".ipynb"), 4).cells
    new = [one for one in got.cells if one not in book]
    assert [one.source for one in new] == [
        WRONG,
        f"# Your last right answer\n{RIGHT}",
        "是 = '</script>'",
    ]
    assert len(got.cells) == len(book) + 1 and not any(one.outputs for one in new)
    assert '"2.1"' in book[got.cells.index(new[0])].source
