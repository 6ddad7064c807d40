import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import warpspot
from samples import train_templates
from warpspot.errors import OutputError

AWKWARD = '<script>document.title="run"</script> & "' + "wide" * 30


def in_chromium(path, width):
    """The page as the browser has it, with its width and the count of what it fetched written into the body."""
    probe = (
        "<script>document.body.dataset.probe = [document.documentElement.scrollWidth <= innerWidth, "
        "performance.getEntriesByType('resource').length, document.scripts.length]</script>"
    )
    copy = path.with_name("probed.html")
    copy.write_text(path.read_text().replace("</body>", probe + "</body>"))
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options = [
        "--headless",
        "--no-sandbox",
        f"--user-data-dir={path.parent}/profile",
        f"--window-size={width},900",
        *offline,
    ]
    return subprocess.run(
        ["chromium", *options, "--dump-dom", copy.as_uri()], capture_output=True, text=True, timeout=120
    ).stdout


@pytest.mark.parametrize("width", [500, 1400])
def test_the_page_fits_needs_nothing_and_keeps_labels_as_text(tmp_path, train_set, width):
    gestures = tuple(each._replace(label=AWKWARD) if each.label == "flip" else each for each in train_set.gestures)
    odd = replace(train_set, path="<img src=x>.csv", gestures=gestures)
    page = in_chromium(warpspot.report(train_templates(odd), odd, tmp_path / "report.html").path, width)
    assert 'data-probe="true,0,1"' in page
    assert "&lt;script&gt;document" in page
    assert "<img" not in page
    assert "Not held-out:</b> 40 of these 40" in page


def test_an_hour_of_unseen_motion_is_held_out_and_small(tmp_path, model):
    hour = warpspot.synthetic_motion(240, seed=9)
    wrong = replace(hour, gestures=(hour.gestures[0]._replace(label="other"), *hour.gestures[1:]), subject="ann")
    result = warpspot.report(model, wrong, tmp_path / "report.html", measure=True)
    page = result.path.read_text()
    assert len(hour) / 50 > 3600 > result.bytes / 1400  # under 5 MB
    for text in (
        "none of these 960 examples",
        "other: missed",
        ": false",
        "<td>ann</td>",
        "Recall against",
        "measured on an",
    ):
        assert text in page


def test_each_kind_of_model_with_and_without_data(workspace, cli, classifier, examples, train_set):
    assert "Designs that were tried" in warpspot.report(classifier, examples).path.read_text()
    assert "Told apart by" in warpspot.report(warpspot.train(examples, method="decision-tree")).path.read_text()
    searched = warpspot.train(
        train_set, method="mofsd", search=warpspot.Search(evaluations=210), workers=warpspot.Workers(1)
    )
    assert np.size(re.findall("#d55e00", warpspot.report(searched).path.read_text())) == 4
    assert cli("report", "model.json", "motion.csv", "-o", "report.html").returncode == 0
    with pytest.raises(OutputError, match="is not a report"):
        warpspot.report("model.json", output="motion.csv")
