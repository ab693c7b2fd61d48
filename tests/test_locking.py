"""Changes of one model wait for each other, and never for a process that has ended."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from material import photo, save

from perceptron_cli.listener import SILENT
from perceptron_cli.write.locking import locked


def lock_files():
    return list(Path().glob(".*.lock"))


def test_additions_at_the_same_time_all_survive(cli, start):
    cli("store samples/faces -o w.npz")
    pictures = [save(f"new{number}.png", photo(number)) for number in range(4)]
    processes = [start(f"add w.npz {picture}", stdout=subprocess.DEVNULL) for picture in pictures]
    for process in processes:
        process.communicate()
        assert process.returncode == 0
    assert cli.json("inspect w.npz")[0]["names"] == 12
    assert not lock_files()


def test_the_lock_has_one_holder_though_its_file_comes_and_goes():
    counter = Path("counter")
    counter.write_text("0")

    def count_to_fifty():
        for _ in range(50):
            with locked(counter, SILENT):
                count = int(counter.read_text())
                time.sleep(0.001)
                counter.write_text(str(count + 1))

    with ThreadPoolExecutor(4) as pool:
        for counting in [pool.submit(count_to_fifty) for _ in range(4)]:
            counting.result()
    assert counter.read_text() == "200"
    assert not lock_files()


def test_a_wait_says_what_it_waits_for(start, memory):
    with locked(Path(memory), SILENT):
        process = start("forget w.npz cat", text=True)
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        note = process.stderr.readline()
        watchdog.cancel()
        assert "Waiting for another perceptron command to finish changing w.npz" in note
        assert process.poll() is None
    process.communicate()
    assert process.returncode == 0


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_lock_dies_with_its_process(cli, memory, ending):
    script = (
        "import pathlib, socket, time\n"
        "socket.gethostname = lambda: 'another-host'\n"
        "from perceptron_cli.write.locking import locked\n"
        "from perceptron_cli.listener import SILENT\n"
        "with locked(pathlib.Path('w.npz'), SILENT):\n"
        "    print('held', flush=True)\n"
        "    time.sleep(60)\n"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"held\n"
        holder.send_signal(ending)

    assert "Waiting" not in cli("forget w.npz owl").err
    assert not lock_files()


def test_a_refused_change_leaves_no_lock_file(cli, memory):
    cli.refuses("forget w.npz nobody", saying="nobody")
    assert not lock_files()
