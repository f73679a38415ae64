"""A user's data, and what a scenario makes of it."""

import struct

import numpy as np
import pandas as pd

import scl_moa as scl


def shop(rows=600, seed=0):
    """Unscaled, nominal and missing features, and text labels that follow from them."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "price": rng.normal(50_000, 9000, rows).round(2),
            "colour": rng.choice(["blue", "green", "red"], rows),
            "age": rng.normal(0.003, 0.001, rows).round(6),
        }
    )
    frame["sold"] = np.where((frame.price < 50_000) | (frame.colour == "red"), "yes", "no")
    frame.loc[::17, "age"] = np.nan
    return frame


def dated(rows=900):
    """The label follows x, and the other way round from the middle."""
    rng = np.random.default_rng(0)
    x, minutes = rng.normal(size=rows), rng.integers(1, 200, rows).cumsum()
    time = pd.Timestamp("2021-03-01") + pd.to_timedelta(minutes, "min")
    y = np.where((x > 0) == (np.arange(rows) < rows / 2), "up", "down")
    return pd.DataFrame({"time": time, "x": x, "y": y})


def whole(data, **options):
    """All rows in one segment, with none held out."""
    return scl.scenarios.from_data(data, periods=1, holdout_share=0, **options)


def streamed(scenario):
    """The stream as a frame, with the names and values that its layout gives the numbers."""
    layout, parts = scenario.layout, [segment.rows for segment in scenario.segments]
    frame = pd.DataFrame(np.vstack([rows.x for rows in parts]), columns=layout.feature_names)
    for position, values in layout.nominal.items():
        frame[frame.columns[position]] = frame.iloc[:, position].map(dict(enumerate(values)))
    labels = pd.Series(np.concatenate([rows.y for rows in parts]))
    return frame.assign(**{layout.target: labels.map(dict(enumerate(layout.labels)))})


def read(folder, text, name="data.csv", **options):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return streamed(whole(path, **options))


def same(found, expected):
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def late_class():
    """Labels a and b for 500 rows; then also c, and with it a new nominal value."""
    rng = np.random.default_rng(0)
    y = np.concatenate([rng.integers(2, size=500), rng.integers(3, size=2500)])
    x = np.eye(3)[y] * 6 + rng.normal(size=(len(y), 3))
    site = np.where(y == 2, "east", rng.choice(["north", "south"], len(y)))
    return pd.DataFrame(x, columns=[*"uvw"]).assign(site=site, label=np.array([*"abc"])[y])


def idx(array):
    header = struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape)
    return header + array.astype(np.uint8).tobytes()
