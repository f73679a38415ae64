import os
import subprocess
import sys
import threading

from scl_moa.processes import leave_with


def test_a_worker_leaves_with_its_parent_though_getppid_stays_as_on_windows(monkeypatch):
    left = threading.Event()
    monkeypatch.setattr(os, "_exit", lambda status: left.set())
    waiting = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE) as parent:
        monkeypatch.setattr(os, "getppid", lambda: parent.pid)
        leave_with(parent.pid)
        assert not left.wait(0.3)
        parent.kill()  # and not yet reaped
        assert left.wait(60)
