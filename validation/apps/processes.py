"""run.py's side of harness.py: a program that runs with or without tgblas."""

import json
import os
import subprocess
import threading
from pathlib import Path

from harness import RESULT, TURNS_VARIABLE, WAITING, Result


class Process:
    """Its output goes to `log`, as it comes."""

    def __init__(self, command: list[str], log: Path, takes_turns: bool = False) -> None:
        # Many run at once, and each library would otherwise start a thread for every core.
        environment = {"OMP_NUM_THREADS": "2", "TORCHINDUCTOR_COMPILE_THREADS": "1", **os.environ}
        if takes_turns:
            environment[TURNS_VARIABLE] = "1"
        self.log = log
        self.results: list[Result] = []  # one for each rank
        self._has_ended = False
        self._is_idle = threading.Event()
        self._child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            text=True,
            errors="replace",
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self._child.stdout is not None
        with self.log.open("w", buffering=1) as log:
            for line in self._child.stdout:
                if RESULT in line:
                    self.results.append(Result(**json.loads(line.partition(RESULT)[2])))
                    self._has_ended = True
                elif WAITING not in line:
                    log.write(line)
                    continue
                self._is_idle.set()
        self._has_ended = True
        self._is_idle.set()

    def wait_until_idle(self) -> None:
        self._is_idle.wait()

    def take_turn(self) -> bool:
        """False if it has no more work."""
        assert self._child.stdin is not None
        self._is_idle.wait()
        self._is_idle.clear()
        if self._has_ended:
            self._is_idle.set()
            return False
        print(file=self._child.stdin, flush=True)
        self._is_idle.wait()
        return True

    def status(self) -> int:
        """Waits for its end."""
        self._reader.join()
        return self._child.wait()

    def output(self) -> str:
        self.status()
        return self.log.read_text()

    def faults(self) -> list[str]:
        status = self.status()
        faults = [fault for result in self.results for fault in result.faults]
        if status != 0 and not faults:
            last_line = (self.output().strip().splitlines() or [""])[-1]
            faults.append(f"exit status {status}: {last_line}")
        return faults

    def stop(self) -> None:
        self._child.terminate()
