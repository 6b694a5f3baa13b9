import json
import re

import matplotlib.pyplot as plt

from mini_ml.course import movable
from mini_ml_book.figures import show as figures


def test_a_movable_figure_stores_every_state_and_starts_where_told(monkeypatch):
    plt.switch_backend("agg")
    shown = []
    monkeypatch.setattr(figures, "show", lambda bundle, metadata: shown.append(bundle))

    def draw(a, b):
        plt.figure(figsize=(1, 1)).gca().bar([0, 1], [a, b])
        return f"{a} </script> {b}"

    movable(draw, {"a": [1, 2], "b": [3, 5, 7]}, start=[2, 3], caption="Bars.", alt='Two "bars".')
    html = shown[0]["text/html"]
    frames = json.loads(re.search(r'json">(.*?)</script>', html, re.S)[1])["frames"]
    assert [text for _, text in frames] == [f"{a} </script> {b}" for a in (1, 2) for b in (3, 5, 7)]
    assert f'<img src="{frames[3][0]}" alt="Two &quot;bars&quot;."' in html
    assert plt.get_fignums() == []
