"""Each app's export, in small files that follow its documented layout."""

import json
import zipfile
from collections import Counter
from dataclasses import replace

import cbor2
import numpy as np
import pytest
import warpspot
from samples import shared_data, train_templates
from warpspot import Gesture
from warpspot.errors import DataError

AXES, BOTH = ("ax", "ay", "az"), ("ax", "ay", "az", "gx", "gy", "gz")


@pytest.fixture
def read(tmp_path):
    def read(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            content = content if isinstance(content, str | bytes) else json.dumps(content)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return warpspot.read(tmp_path)

    return read


def sample(size=9.8):
    sensors = [{"name": f"acc{axis}", "units": "m/s2"} for axis in "XYZ"]
    return {"payload": {"interval_ms": 16, "sensors": sensors, "values": [[0, step / 99, size] for step in range(9)]}}


def test_edge_impulse(read):
    spans = [{"startIndex": 0, "endIndex": 2, "label": "idle"}, {"startIndex": 3, "endIndex": 5, "label": "turn"}]
    entries = [
        {"path": "b.json", "category": "testing", "label": {"type": "label", "label": "wave"}},
        {"path": "c.json", "category": "training", "label": {"type": "multi-label", "labels": spans}},
    ]
    files = {
        "b.json": sample(),
        "c.json": sample(1),
        "snake.7.cbor": cbor2.dumps(sample()),
        "info.labels": {"files": entries},
    }
    found = read(files | {"up.a1.csv": "timestamp,accX,accY,accZ\n0,1,2,3\n16,1,2,3\n", "model.json": {"format": 1}})
    assert [(each.gestures, each.held_out, each.units[0]) for each in found] == [
        ((Gesture("wave", 0, 9),), True, "m/s2"),
        ((Gesture("turn", 3, 6),), False, ""),  # its values belie the unit
        ((Gesture("snake", 0, 9),), False, "m/s2"),
        ((Gesture("up", 0, 2),), False, ""),
    ]
    assert {(each.channels, each.rate_hz) for each in found} == {(AXES, 62.5)}


def test_a_test_split_stays_out_of_training(train_set, unseen, templates):
    assert train_templates([train_set, replace(unseen, held_out=True)]).hash == templates.hash
    with pytest.raises(DataError, match="test split"):
        train_templates(replace(train_set, held_out=True))


def series(header, times, *values):
    return header + "\n" + "".join(",".join(map(str, [*time, *values])) + "\n" for time in times)


def test_phyphox_in_a_dialect_with_two_sensors(read):
    def table(sensor, unit, step):
        header = ";".join(['"Time (s)"', *(f'"{sensor} {axis} ({unit})"' for axis in "xyz"), f'"Absolute ({unit})"'])
        return (
            header
            + "\n"
            + "".join(f"{time * step:E};1,0E0;{time * step:E};3,0E0;9,9E0\n".replace(".", ",") for time in range(40))
        )

    files = {
        "Accelerometer.csv": table("Acceleration", "m/s^2", 0.01),
        "Gyroscope.csv": table("Gyroscope", "rad/s", 0.02),
    }
    [found] = read(
        {f"wave/2024-03-17/{name}": text for name, text in (files | {"meta/device.csv": "a,b\nc,1\n"}).items()}
    )
    assert (found.channels, found.units[2:4], found.rate_hz, found.label, len(found)) == (
        BOTH,
        ("m/s2", "rad/s"),
        100,
        "wave",
        40,
    )
    assert np.allclose(found.samples[:, 1], found.samples[:, 4])


@pytest.mark.parametrize(("platform", "sign", "extra"), [("ios", -1, "Gravity"), ("android", 1, "TotalAcceleration")])
def test_sensor_logger_gives_raw_acceleration(read, platform, sign, extra):
    times = [(1781801311043157200 + step * 10**7, step / 100) for step in range(20)]
    header = "time,seconds_elapsed,z,y,x"
    [found] = read(
        {
            "Accelerometer.csv": series(header, times, sign * 3, sign * 2, sign * 1),
            f"{extra}.csv": series(header, times, -9, 0, 0) if extra == "Gravity" else series(header, times, 12, 2, 1),
            "Gyroscope.csv": series(header, times, 6, 5, 4),
            "Battery.csv": series("time,seconds_elapsed,batteryLevel", times, 0.5),
            "Annotation.csv": "",
            "Metadata.csv": f"version,platform,standardisation\n3,{platform},false\n",
        }
    )
    assert (found.channels, found.rate_hz, found.samples[7].tolist()) == (BOTH, 100, [1, 2, 12, 4, 5, 6])


def test_metawear_sensors_are_joined_on_time(read):
    def table(unit, step):
        header = f"epoch (ms),time (01:00),elapsed (s),x-axis ({unit}),y-axis ({unit}),z-axis ({unit})"
        return series(
            header, [(1547219408000 + ms, "2019-01-11T16:10:08", ms / 1000) for ms in range(0, 801, step)], 1, 2, 3
        )

    name = "row_MetaWear_2019-01-11T16.10.08.270_C4_{}Hz_1.4.4.csv".format
    [found] = read({name("Accelerometer_12.500"): table("g", 80), name("Gyroscope_25.000"): table("deg/s", 40)})
    assert (found.channels, found.rate_hz, len(found), found.label) == (BOTH, 25, 21, "row")


def test_physics_toolbox_and_unico(read):
    unico, toolbox = read(
        {
            "x/walk.csv": "\ntime,gFx,gFy,gFz,ax,ay,az,wx,wy,wz,TgF,\n"
            "0.1,1,2,3,7,8,9,4,5,6,0,\n0.12,1,2,3,7,8,9,4,5,6,0,\n",
            "a/nod.txt": "A_X [mg] \t A_Y [mg] \t A_Z [mg] \n80\t931\t-354\n65\t931\t-352\n",
        }
    )
    assert (unico.channels, unico.units, unico.label) == (AXES, ("mg",) * 3, "nod")
    assert (toolbox.channels[5:7], toolbox.units[::3]) == (("gz", "linear_ax"), ("g", "rad/s", "m/s2"))
    assert toolbox.samples[0].tolist() == list(range(1, 10))


def test_microbit_grt_and_uea(read):
    grt = "NumDimensions: 2\nClassIDsAndCounters: \n1\t1\tlift\n2\t1\tNOT_SET\n"
    found = read(
        {
            "a.json": [{"name": "Poke", "recordings": [{"data": {"x": [1, 4], "y": [2, 5], "z": [3, 6]}}]}],
            "b.grt": f"GRT_LABELLED_TIME_SERIES_CLASSIFICATION_DATA_FILE_V1.0\n{grt}LabelledTimeSeriesTrainingData:\n"
            "****TIME_SERIES****\nClassID: 2\nTimeSeriesLength: 2\nTimeSeriesData: \n1\t2\n3\t4\n",
            "c.grt": f"GRT_LABELLED_CLASSIFICATION_DATA_FILE_V1.0\n{grt}LabelledTrainingData:\n0\t1\t2\n1\t3\t4\n",
            "d_TEST.ts": "@classLabel true up\n@data\n1,3,?:2,4,?:up\n(0:00,1),(0:01,3):(0:00,2),(0:01,4):up\n",
        }
    )
    assert [(each.label, each.held_out) for each in found] == [
        ("Poke", False),
        ("2", False),
        ("lift", False),
        ("up", True),
        ("up", True),
    ]
    assert [each.samples.tolist() for each in found] == [[[1, 2, 3], [4, 5, 6]], *[[[1, 2], [3, 4]]] * 4]


def test_label_studio_spans(read):
    def task(data, start, end):
        return {
            "data": data,
            "annotations": [{"result": [{"value": {"start": start, "end": end, "timeserieslabels": ["wave"]}}]}],
        }

    tasks = [task({"csv": "/data/upload/1/0a1b2c3d-walk.csv"}, 30.5, 80), task({"series": {"ax": [1, 2, 3, 4]}}, 1, 2)]
    found = read({"project.json": tasks, "walk.csv": series("time,ax", [(20 * step,) for step in range(9)], 1)})
    assert [each.gestures for each in found] == [(Gesture("wave", 2, 5),), (Gesture("wave", 1, 3),)]
    with pytest.raises(DataError, match=r"labels gone\.csv, which is not there"):
        read({"project.json": [task({"csv": "https://example.org/gone.csv"}, 0, 1)]})


def test_public_data_sets_as_they_are_distributed(read):
    found = read(
        {
            "U3 (1)/A_Template_Acceleration7-1.txt": "0.1 0.2 1\r\n0.1 0.2 1\r\n",
            "U3 (1)/85.txt": "8-10: precision(11)\r\n252 -1 1 2\r\n",
            "data/a_sample_t1_0.txt": "START 1 2 3 4 5 6 END\n",
            "data/D_sample_del0_0.txt": "START 1 2 3 4 5 6 END\n",
            "set/U02/13/01.txt": "1384186054309 78952598976553 1452892000000 1.5 -0.9 10.1\n",
        }
    )
    assert [(each.subject, each.label, each.rate_hz, each.held_out, each.samples[0, -1]) for each in found] == [
        ("U3", "7", 100, False, 1),
        (None, "a", None, True, 6),
        ("U02", "13", 9.091, False, 10.1),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"payload": {"values"', "is damaged"),
        ("a.json", {"payload": {"interval_ms": 16, "sensors": [], "values": [[1], [2, 3]]}}, "is damaged"),
        ("a.cbor", b"\xbf\x67pay", "is damaged"),
        ("a.ts", "@classLabel true a\n@data\n1,2:3:a\n", "line 3"),
        ("a.grt", "GRT_LABELLED", "is damaged"),
        ("a.zip", "PK", "not a zip"),
        ("a.ts", "@classLabel true a\n@data\n1,2:3,4:a\n1,2:3,4", "line 4: it ends in"),
        ("a.grt", "GRT_LABELLED_REGRESSION_DATA_FILE_V1.0\n", "regression"),
        ("a.csv", "id,label\n1,timeserieslabels\n", "export the project as JSON"),
        ("a.json", [{"sensor": "Gravity", "seconds_elapsed": "0"}], "as zipped CSV"),
    ],
)
def test_a_damaged_export_is_refused(read, name, content, cause):
    with pytest.raises(DataError, match=f"{name}.*{cause}"):
        read({name: content})


@pytest.mark.parametrize(
    ("folder", "rows", "labels"),
    [
        ("user-files/arduino-tinyml/b", 4165, {"flex": 15, "punch": 20}),
        ("user-files/labelled-rows", 3371, {"circ": 8, "rev_circ": 8, "stab": 8}),
        ("user-files/st-unico/Door OpeningClosingStill", 421, {"open": 2, "close": 2}),
        ("magic-wand", 31_388, {"ring": 83, "slope": 89, "wing": 81}),
    ],
)
def test_real_files(folder, rows, labels):
    found = warpspot.read(shared_data(folder))
    assert (sum(map(len, found)), Counter(gesture.label for each in found for gesture in each.gestures)) == (
        rows,
        labels,
    )


def phone_sensor(unit, values=(1, 2, 3), period_s=0.02):
    header = ",".join(['"Time (s)"', *(f'"{axis} ({unit})"' for axis in "XYZ"[: len(values)])])
    return series(header, [(step * period_s,) for step in range(20)], *values)


def test_other_sensors_beside_the_motion_are_passed_over(read):
    files = {"Accelerometer.csv": phone_sensor("m/s^2"), "Barometer.csv": phone_sensor("hPa", [990], 1)}
    [found] = read({f"wave_1/{name}": text for name, text in files.items()} | {"punch.txt": ""})
    assert found.channels == AXES


def test_an_export_that_is_named_counts_as_a_file(tmp_path):
    for name in ("wave_1", "wave-2024-01-01_10-00-00"):
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            archive.writestr("Raw Data.csv", phone_sensor("m/s^2"))
    assert [each.label for each in warpspot.read(sorted(tmp_path.iterdir()))] == ["wave", "wave"]


@pytest.mark.parametrize("header", ["x,y,z", "", "x,y,z,label"])
def test_sensors_without_clocks_are_joined_row_by_row(read, header):
    label = ["wave"] * ("label" in header)
    [found] = read(
        {
            "wave/acc_1.csv": series(header, [()] * 9, 1, 2, 3, *label),
            "wave/gyro_1.csv": series(header, [()] * 9, 4, 5, 6, *label),
        }
    )
    assert (found.channels, found.label, found.samples[0].tolist()) == (BOTH, "wave", [1, 2, 3, 4, 5, 6])


def logged(*values, columns="z,y,x"):
    times = [(1781801311043157200 + step * 10**7, step / 100) for step in range(20)]
    return series(f"time,seconds_elapsed,{columns}", times, *values)


WRIST = ",".join(sensor + axis for sensor in ("rotationRate", "gravity", "acceleration") for axis in "XYZ")


@pytest.mark.parametrize(
    ("files", "first"),
    [
        (
            {
                "Accelerometer.csv": logged(0, 0, 0),
                "AccelerometerUncalibrated.csv": logged(-3, -2, -1),
                "Gyroscope.csv": "time,seconds_elapsed,z,y,x\n",
            },
            [1, 2, 3],
        ),
        ({"WristMotion.csv": logged(4, 5, 6, 0, 0, -1, -1, -2, -2, columns=WRIST)}, [1, 2, 3, 4, 5, 6]),
    ],
)
def test_sensor_logger_on_ios_without_a_gravity_file(read, files, first):
    [found] = read(files | {"Metadata.csv": "version,platform\n2,ios\n"})
    assert (found.channels, found.units[0], found.samples[0].tolist()) == (BOTH[: len(first)], "g", first)


def test_sensor_logger_files_of_several_recordings_in_one_folder(read):
    found = read({f"wave/Accelerometer{copy}.csv": logged(3, 2, 1) for copy in ("", " (1)", " (2)")})
    assert [(each.channels[0], each.label) for each in found] == [("linear_ax", "wave")] * 3


def test_physics_toolbox_linear_acceleration_is_not_raw(read):
    [found] = read(
        {"walk.csv": series("time,ax (m/s^2),ay (m/s^2),az (m/s^2),aT (m/s^2)", [(0,), (0.02,)], 1, 2, 3, 4)}
    )
    assert found.channels == ("linear_ax", "linear_ay", "linear_az")


def test_metawear_with_a_renamed_device(read):
    def table(unit):
        return series(f"epoc (ms),x-axis ({unit}),y-axis ({unit}),z-axis ({unit})", [(0,), (20,), (40,)], 1, 2, 3)

    name = "Row_Left wrist_2019-01-11T16.10.08.270_C4A1B2C3D4E5_{}.csv".format
    [found] = read({name("Accelerometer"): table("g"), name("Gyroscope"): table("deg/s")})
    assert (found.channels, found.rate_hz, found.label) == (BOTH, 50, "Row")


def test_every_kind_of_grt_file(read):
    found = read(
        {
            "wave/a.grt": "GRT_LABELLED_CONTINUOUS_TIME_SERIES_CLASSIFICATION_FILE_V1.0\nNumDimensions: 2\n"
            "NumberOfPositionTrackers: 2\nTimeSeriesPositionTrackers: \n0\t0\t0\n1\t1\t1\n"
            "LabelledContinuousTimeSeriesClassificationData:\n0\t1\t2\n1\t3\t4\n",
            "wave/b.grt": "GRT_UNLABELLED_DATA_FILE_V1.0\nNumDimensions: 2\nUnlabelledTrainingData:\n1\t2\n3\t4\n",
            "wave/c.grt": "GRT_MATRIX_FILE_V1.0\nRows: 2\nCols: 2\n1\t2\n3\t4\n",
            "wave/d.grt": "GRT_PIPELINE_FILE_V3.0\nPipelineMode: 1\n",
        }
    )
    assert [(each.label, each.samples.tolist()) for each in found] == [
        (label, [[1, 2], [3, 4]]) for label in ("1", "wave", "wave")
    ]


def test_a_uea_set_is_read_in_one_of_its_formats(read):
    found = read({"A_TRAIN.ts": b"#Jos\xe9\n@classLabel true 1\n@data\n1,2:1\n", "A_TRAIN.txt": "1 1 2\n1 1 2\n"})
    assert [each.label for each in found] == ["1"]


def test_an_edge_impulse_index_reaches_into_any_folder(read):
    entries = [
        {"path": "./a.json", "category": "testing", "label": {"type": "label", "label": "wave"}},
        {"path": "deep/er/b.json", "label": {"type": "label", "label": "turn"}},
    ]
    empty = {"payload": sample()["payload"] | {"values": []}}
    found = read({"a.json": sample(), "deep/er/b.json": sample(), "c.json": empty, "info.labels": {"files": entries}})
    assert [(each.label, each.held_out) for each in found] == [("wave", True), ("turn", False)]


def test_label_studio_finds_each_tasks_own_table(read):
    def task(url, spans):
        results = [{"value": {"start": start, "end": end, "timeserieslabels": ["wave"]}} for start, end in spans]
        return {"data": {"csv": url}, "annotations": [{"result": results}] * bool(spans)}

    def table(rows):
        return series("time,ax", [(100 + step,) for step in range(rows)], 1)

    tasks = [
        task("/data/local-files/?d=ann/walk.csv", [(101, 102)]),
        task("/data/local-files/?d=bo/walk.csv", [(103, 104)]),
        task("/data/upload/1/0a1b-to_do.csv", []),
    ]
    found = read({"project.json": tasks, "ann/walk.csv": table(8), "bo/walk.csv": table(9), "to do.csv": table(7)})
    assert [(len(each), each.gestures) for each in found] == [
        (8, (Gesture("wave", 1, 3),)),
        (9, (Gesture("wave", 3, 5),)),
    ]
