"""Lesson 05's fault widget in a real browser."""

import pytest

from helpers.classroom.fault_menu import FAULTS
from tests.browser.lab import copy_of_course, jupyter_lab


@pytest.mark.slow
def test_every_fault_button_draws_both_loops(tmp_path):
    with jupyter_lab(copy_of_course(tmp_path)) as lab:
        lab.open("notebooks/05_failure_injection.ipynb")
        lab.run_all()
        widget = lab.page.locator(".widget-vbox", has=lab.page.locator(".widget-toggle-buttons"))
        for name, fault in reversed(FAULTS.items()):
            widget.get_by_role("button", name=name).click()
            widget.get_by_text(fault.story).wait_for()
            unguarded, guarded = widget.inner_text().split("Unguarded")[1].split("Guarded")
            assert "Customer · reads" in unguarded and "Customer · reads" in guarded
            assert "model_error" not in guarded
        assert unguarded.strip().endswith("1720 rupees.")
        assert "1596" in guarded
        assert lab.errors() == []
