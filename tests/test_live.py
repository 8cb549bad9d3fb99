"""The installed course model, for real."""

import subprocess
import sys

import pytest

from helpers import connect, run_turn
from helpers.course import install, runtime
from helpers.models.formats import FORMATS
from helpers.models.streaming import Streaming
from helpers.shops import kirana

pytestmark = pytest.mark.live


def test_installing_left_one_copy_of_the_weights():
    size = sum(file.stat().st_size for file in runtime.home().rglob("*") if file.is_file())
    assert 1.8e9 < size < 2.2e9


def test_several_kernels_start_one_runtime_and_it_stops_when_told():
    install.stop()
    code = "from helpers.course import runtime; print(runtime.start())"
    kernels = [
        subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in "abc"
    ]
    addresses = {kernel.communicate()[0].decode().strip() for kernel in kernels}
    assert addresses == {runtime.running_url()}
    install.stop()
    with pytest.raises(OSError):
        runtime.direct.get(addresses.pop(), timeout=5)


@pytest.mark.parametrize("api", ["openai", "responses", "ollama"])  # those that can force a call
def test_an_unrecorded_basket_gets_one_right_total(api):
    basket = "7 sugar, 2 salt and 3 milk please"
    turn = run_turn(connect(mode="auto", api=api), kirana.tools(), basket)
    assert {reply.source for reply in turn.replies} == {"live"}
    assert turn.status == "answered" and turn.answer.endswith("490.35 rupees.")


@pytest.mark.parametrize("api", FORMATS)
def test_a_whole_streamed_turn_sends_its_result_back(api):
    shown, brief = [], "Use the tool, then answer in one short sentence."
    model = Streaming(connect(mode="live", api=api), shown.append)
    tools, question = kirana.tools()[1:], "What do 4 rice 5kg cost?"
    turn = run_turn(model, tools, question, system=brief, speaker="model")
    assert turn.calls[0].result["total_rupees"] == 1596
    assert "1596" in turn.answer.replace(",", "") and turn.answer in "".join(shown)
