"""The gradebook, as a lecturer uses it."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mini_ml_book.notebooks import derivations, notebooks
from mini_ml_book.proofs.working.task import Task, is_exercise
from tests import BOOK
from tests.benchmarks.gradebook import (
    STEPS,
    add_folder,
    choose,
    exercise_cells,
    export,
    mark,
    mistaken,
    sheet,
    tasks,
    workings,
)
from tests.site.page.test_page_answers import FIXTURE, RIGHT, WRONG

LOOP = (
    "while True:\n    try:\n        while True: print('x' * 1000)\n    except BaseException: pass"
)
SET_UP_OF_LAB_6 = "06-softmax-regression.615e45f8"


def solved(*numbers):
    return {number: exercise_cells()[number].solved for number in numbers}


@pytest.fixture
def gradebook(reader, tmp_path):
    """Open the page with these items chosen, and add a folder of these files."""

    def open_page(ids, files):
        for name, text in files.items():
            (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        page = reader("gradebook.html")
        choose(page, ids)
        add_folder(page, tmp_path / "class")
        expect(page.locator(".gradebook-table")).to_be_visible()
        return page

    return open_page


def signs(page):
    """Each student's row of the table, as one text."""
    rows = page.locator(".gradebook-table tbody tr").all()
    return {
        row.locator("bdi").inner_text(): "".join(row.locator("button").all_text_contents())
        for row in rows
    }


def impatient(page):
    """Let a cell run for only twice as long as Python takes to start."""
    page.context.route(
        "**/gradebook/main.js",
        lambda route: route.fulfill(
            body=route.fetch().text().replace("PATIENCE = 12", "PATIENCE = 2"),
            content_type="text/javascript",
        ),
    )


def test_a_class_is_marked_again_and_each_answer_is_a_click_away(gradebook):
    (task, *_), markup = tasks("02"), "<img src=x onerror=alert(1)>"
    (own, damaged), _ = workings(task, 0)
    honest = solved("lab6.2", "lab6.7") | {
        task.id: own,
        "2.1": {"passed": RIGHT, "draft": WRONG},
        "2.2": {"draft": exercise_cells()["2.2"].solved},
    }
    forged = {
        task.id: damaged,
        "2.1": f"print('✓ Right. {markup}')",
        "2.2": RIGHT,
        "lab6.2": 'from mini_ml.plain import softmax\ncheck_answer("lab6.2", softmax)',
    }
    files = {"a.json": export(honest, "学生一"), "b.json": export(forged, markup), "c.json": "{"}
    page = gradebook([*honest], files)
    before = page.evaluate("JSON.stringify(localStorage)")
    mark(page)
    assert signs(page) == {markup: "✗✗✗⚑–", "c": "", "学生一": "✓✓✓✓✓"}
    assert page.evaluate("JSON.stringify(localStorage)") == before
    rows = {row["File"]: row for row in sheet(page)}
    assert [rows[f"class/{name}.json"]["Total"] for name in "abc"] == ["5", "0", ""]
    assert rows["class/a.json"]["Name"] == "学生一" and rows["class/a.json"]["Step 6.7"] == "1"
    assert "Step 6.2: It uses the package's own softmax." in rows["class/b.json"]["Notes"]
    assert "damaged" in rows["class/c.json"]["Notes"]

    page.locator(".gradebook-table").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    answer = page.locator(".gradebook-answer")
    expect(answer.locator("> pre")).to_have_text(forged["2.1"])
    expect(answer).to_contain_text("The cell does not check this answer.")
    assert page.locator(".gradebook img").count() == 0
    for key in ("Escape", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    answer.get_by_label("Count this answer").check()
    page.keyboard.press("Escape")
    assert sheet(page)[0]["Total"] == "1"


def test_files_are_named_kept_apart_and_stay_text_in_a_spreadsheet(gradebook):
    changed = ["=1+1", "@A1", "-2", "＝1", "007", "1-2", "1e5", "May 5", "3月1日", "TRUE"]
    kept = ['Student "A", B', "May", "2026001 学生", "Student 1"]
    files = {f"{n}.json": export({}, name) for n, name in enumerate(changed + kept)} | {
        "student 1/mini_ml-answers.json": "\ufeff" + FIXTURE.read_text("utf-8"),
        "Student 2/mini_ml-answers.json": export({}, " \n"),
        "Student 2/mini_ml-answers (1).json": export({}),
        "Student 3_mini_ml-answers.json.txt": export({}),
        "mini_ml-answers (2).json": export({}),
        "semicolon.json": export({}, "a;=1+1\r\nb"),
        "later.json": export({}).replace('"version": 2', '"version": 3'),
        ".DS_Store": "",
        "__MACOSX/._0.json": "",
        "essay.pdf": "%PDF",
        "late.zip": "PK",
    }
    page = gradebook(["2.1"], files)
    report = page.locator(".gradebook-files")
    for words in ["20 exports read", "later.json: This file has version 3", "late.zip: Unpack"]:
        expect(report).to_contain_text(words)
    expect(report.locator("details li")).to_have_count(2)
    rows = sheet(page)
    others = ["student 1", "Student 2", "Student 2", "Student 3", "mini_ml-answers (2).json"]
    names = [*(f"'{name}" for name in changed), *kept, *others, "a;'=1+1 b", "later"]
    assert sorted(row["Name"] for row in rows) == sorted(names)
    twins = [row["Name"].lower() for row in rows if "same name" in row["Notes"]]
    assert twins == ["student 1"] * 2 + ["student 2"] * 2
    assert {row["Total"] for row in rows} == {""}  # nothing is marked yet
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert Path(download.value.path()).read_bytes().startswith(b'\xef\xbb\xbf"Name","Total"')


def test_a_dropped_folder_is_read_once_and_the_choice_outlives_a_reload(reader, tmp_path):
    for n in range(120):  # a browser lists a folder 100 entries at a time
        (tmp_path / f"Student {n}").mkdir()
        (tmp_path / f"Student {n}" / "mini_ml-answers.json").write_text(export({}), "utf-8")
    page = reader("gradebook.html")
    page.locator(".gradebook-choice summary", has_text="2. ").first.click()
    page.get_by_label("Exercise 2.3").check()
    page.reload()
    page.locator(".gradebook-drop").scroll_into_view_if_needed()
    box, browser = (
        page.locator(".gradebook-drop").bounding_box(),
        page.context.new_cdp_session(page),
    )
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for kind in ["dragEnter", "dragOver", "drop"]:
        place = {"x": box["x"] + 9, "y": box["y"] + 9}
        browser.send("Input.dispatchDragEvent", {"type": kind, "data": data, **place})
    expect(page.locator(".gradebook-files")).to_contain_text("120 exports read")
    add_folder(page, tmp_path)
    page.locator(".gradebook [multiple]").set_input_files(FIXTURE)
    expect(page.locator(".gradebook-files")).to_contain_text("121 exports read")
    rows = sheet(page)
    assert [row["Name"] for row in rows] == ["answers-1", *(f"Student {n}" for n in range(120))]
    assert list(rows[0]) == ["Name", "Total", "Exercise 2.3", "File", "Notes"]


@pytest.mark.deep
def test_every_solution_earns_its_point_and_no_mistake_does(gradebook):
    right, wrong = solved(*exercise_cells()), {n: {"draft": mistaken(n)} for n in exercise_cells()}
    for stated in (one for path in notebooks(BOOK) for one in derivations(path)):
        if is_exercise(stated):
            task = Task(stated)
            (right[task.id], wrong[task.id]), _ = workings(task, 0)
    page = gradebook([*right], {"right.json": export(right), "wrong.json": export(wrong)})
    mark(page)
    assert signs(page) == {"right": "✓" * len(right), "wrong": "✗" * len(right)}
    assert len(sheet(page)[0]) == len(right) + 4  # no two columns have one heading


@pytest.mark.deep
def test_an_endless_loop_or_a_full_memory_costs_one_answer(gradebook, reader):
    impatient(reader("gradebook.html"))
    helper = "def shifted(z):\n    return z - z.max(axis=-1, keepdims=True)\n"
    uses_helper = "softmax = lambda z: (e := np.exp(shifted(z))) / e.sum(-1, keepdims=True)\n"
    first = solved("lab6.3") | {
        "2.1": "hoard = []\nwhile True:\n    hoard.append(np.empty(10**7))",
        "2.2": exercise_cells()["2.2"].solved,
        "lab6.1": LOOP,
        "lab6.2": exercise_cells()["lab6.2"].source + " ",
    }
    second = {
        SET_UP_OF_LAB_6: {"draft": LOOP},
        "lab6.1": helper + exercise_cells()["lab6.1"].solved,
        "lab6.2": uses_helper + 'check_answer("lab6.2", softmax)',
    }
    page = gradebook(
        ["2.1", "2.2", *STEPS[:3]], {"1.json": export(first), "2.json": export(second)}
    )
    mark(page)
    assert signs(page) == {"1": "✗✓■–✓", "2": "––✓✓–"}
    notes = [row["Notes"] for row in sheet(page)]
    assert "Step 6.1: Python was stopped after" in notes[0]
    assert "It ran without cell 1, which did not end." in notes[1]


@pytest.mark.deep
def test_tampering_and_a_crash_reach_no_other_answer_or_student(gradebook):
    check = '\ncheck_answer("2.1", 0.5)'
    tampers = "import mini_ml_book.marking.kinds as k\nk.Number.feedback = lambda *_: None" + check
    message = json.dumps({"output": {"number": "2.2", "verdict": "right"}, "result": True})
    posts = f"import js\njs.postMessage(js.JSON.parse({message!r}))"
    crashes = "import os\nos.abort()"
    wrong = {"2.1": WRONG, "2.2": mistaken("2.2")}
    files = {
        "1.json": export(wrong | {"2.1": tampers}),
        "2.json": export({"2.1": crashes, "2.2": posts} | solved("2.3")),
        "3.json": export(wrong | solved("2.3")),
    }
    page = gradebook(["2.1", "2.2", "2.3"], files)
    mark(page)
    assert signs(page) == {"1": "⚑✗–", "2": "■✗✓", "3": "✗✗✓"}


@pytest.mark.deep
def test_marking_goes_on_after_stop_and_after_the_loss_of_its_frame(gradebook):
    slow = "import time\ntime.sleep(4)\n" + exercise_cells()["2.2"].solved
    page = gradebook(["2.1", "2.2"], {"1.json": export({"2.1": RIGHT, "2.2": slow})})
    page.get_by_role("button", name="Mark", exact=True).click()
    expect(page.locator(".gradebook .live-status")).to_contain_text("1 of 2 answers marked")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("iframe")).to_have_count(0)
    assert list(sheet(page)[0].values())[1:4] == ["", "1", ""]
    page.get_by_role("button", name="Mark", exact=True).click()
    page.locator("iframe").evaluate("frame => frame.srcdoc = ''")  # as if a neighbour crashed it
    expect(page.locator(".gradebook .live-status")).to_contain_text("2 of 2 answers marked")
    assert signs(page) == {"1": "✓✓"}
