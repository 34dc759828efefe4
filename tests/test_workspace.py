"""What a command leaves behind when it is interrupted or killed."""

import signal

import pytest
from grambench.system.workspace import open_workspace


def test_an_interrupt_during_clean_up_waits_for_its_end(tmp_path):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt), open_workspace() as workspace:
        workspace.run_later(["touch", str(tmp_path / "last")], "finish")
        workspace.run_later(["sh", "-c", "kill -INT $PPID"], "interrupt")
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert (tmp_path / "last").exists() and not workspace.ledger.exists()
