"""What a roster of 1,000 rows costs to bring in and to take out.

Run: python benchmarks/sheets.py

Each command runs in a process of its own, start-up included. Times are the median CPU seconds.
"""

import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from contextlib import chdir
from pathlib import Path

import openpyxl

ROWS, RUNS = 1_000, 3
HEADER = ["Name", "STR", "Con", "Dex", "Int", "Res", "Wit", "Drive", "Anam", "Stealth (Dex)", "Age"]


def dantian(*words, status=0):
    before = os.times()
    done = subprocess.run([sys.executable, "-m", "dantian", *words], capture_output=True)
    assert done.returncode == status, done.stderr
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def write_rosters():
    rows = [
        [f"Disciple {n}", *(2 + (n + k) % 5 for k in range(6)), 1 + n % 9 / 10, n % 8, n % 10, 16]
        for n in range(ROWS)
    ]
    with Path("roster.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, *rows])
    book = openpyxl.Workbook()
    for row in [HEADER, *rows]:
        book.active.append(row)
    book.save("roster.xlsx")
    with zipfile.ZipFile(
        shutil.copy("roster.xlsx", "huge.xlsx"), "a", zipfile.ZIP_DEFLATED
    ) as huge:
        huge.writestr("xl/media/blank.bin", bytes(200_000_000))


def timed(campaign, *words, status=0):
    def once():
        shutil.copy(campaign, "copy.campaign")
        return dantian("-c", "copy.campaign", *words, status=status)

    print(f"{' '.join(words):28}{statistics.median(once() for _ in range(RUNS)):5.2f} s")


def main():
    write_rosters()
    dantian("new", "small.campaign", "--game", "unending", "--starter")
    dantian("new", "large.campaign", "--game", "unending", "--from", "roster.csv")
    timed("small.campaign", "import", "roster.csv")
    timed("small.campaign", "import", "roster.xlsx")
    timed("small.campaign", "import", "huge.xlsx", status=2)
    timed("large.campaign", "export", "--out", "out.csv")
    timed("large.campaign", "export", "--out", "out.xlsx")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
