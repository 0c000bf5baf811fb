"""Folders as Canvas, Moodle and Blackboard name them. The students are made up."""

import pytest

from examples.classroom.marking import roster
from examples.classroom.marking.labs import LABS

# Each line is one student. A file that must be marked has a * before it.
CLASSES = {
    "Canvas": """
        *exampleada_101_9001_exercises.py | exampleada_101_9002_answers2.md
        exampleada_107_text.html
        *o_neilcy_LATE_103_9005_lab1-1.ipynb | *o_neilcy_LATE_103_9006_my_2_cents.py
        samplebo_102_9003_exercises.py | *samplebo_LATE_102_10004_exercises-1.py
        *ørnzoë_105_9007_unit/lab1.ipynb | ørnzoë_105_9007_unit.zip | ørnzoë_105_9008_notes.csv
    """,
    "Canvas, anonymous": """
        *LATE_anon_Zk3xQ_9001_lab1.ipynb | LATE_anon_Zk3xQ_9002_notes.pdf
        *anon_a1B2c_9003_exercises.py | *anon_a1B2c_9004_lab1.ipynb
    """,
    "Moodle": """
        *Ada Example_501_assignsubmission_file/a.py | *Ada Example_501_assignsubmission_file/b.py \
            | Ada Example_501_assignsubmission_onlinetext/onlinetext.html
        *Ada Example_502_assignsubmission_file_/lab1.ipynb
        Bo Sample_503_assignsubmission_onlinetext_/onlinetext.html
    """,
    "Moodle, without folders": """
        Ada Example_501_assignsubmission_file_answers2.md \
            | *Ada Example_501_assignsubmission_file_exercises.py \
            | Ada Example_501_assignsubmission_onlinetext_onlinetext.html
        *Participant_77_assignsubmission_file_lab1.ipynb
    """,
    "Blackboard": """
        Lab 1_ada_attempt_2026-03-01-23-59-01.txt \
            | Lab 1_ada_attempt_2026-03-01-23-59-01_exercises.py \
            | Lab 1_ada_attempt_2026-03-02-08-00-00.txt \
            | *Lab 1_ada_attempt_2026-03-02-08-00-00_lab1.ipynb
        Lab 1_bo_s_attempt_2026-03-01-10-00-00.txt
        *Lab 1_cy_attempt_2026-03-01-10-00-00_work/exercises.py \
            | Lab 1_cy_attempt_2026-03-01-10-00-00_work.zip
    """,
    "a download for each day": """
        *monday/ada_101_9001_exercises.py | monday/ada_101_9002_notes.pdf | monday.zip
        monday/bo_102_9003_notes.pdf
    """,
    "no system": """
        *ada/Copy_of_lab1.ipynb | *ada/copy_of_lab1.py
        *bo/exercises.py | bo.zip
        *cy/My work.ipynb | *cy/my_work.py
        *lab1 (1).ipynb
        *lab1.ipynb
    """,
    "names that only look like Canvas's": """
        *lab_1_2026_ada.py
        *lab_1_2026_bo.py
    """,
    "a course's number before the students' numbers": """
        *cs_101_1001_ada.py
        *cs_101_1002_bo.py
        *cs_101_1003_cy.py
        *cs_101_1004_di.py
    """,
}


@pytest.mark.parametrize("listing", CLASSES.values(), ids=CLASSES)
def test_each_student_gets_one_row_with_their_latest_work(tmp_path, listing):
    students = [[name.strip() for name in line.split("|")] for line in listing.strip().split("\n")]
    for name in sum(students, []):
        path = tmp_path / name.lstrip("*")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"def flatten(counts): ...")
    found = [
        sorted(path.relative_to(tmp_path).as_posix() for path in files)
        for _, files in roster.students(tmp_path, LABS[1])
    ]
    assert found == [[name[1:] for name in names if name[0] == "*"] for names in students]


def test_the_note_names_an_earlier_attempt_even_if_the_last_has_no_code(tmp_path):
    first = tmp_path / "Lab 1_ada_attempt_2026-03-01-10-00-00_exercises.py"
    for path in first, tmp_path / "Lab 1_ada_attempt_2026-03-02-10-00-00_notes.pdf":
        path.write_bytes(b"def flatten(counts): ...")
    [(home, files)] = roster.students(tmp_path, LABS[1])
    assert files == [] and roster.earlier_attempts(home, files) == [first]
