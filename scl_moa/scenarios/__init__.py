"""Streams cut into concepts, each with held-out rows."""

from scl_moa.scenarios.arrays import from_segments
from scl_moa.scenarios.continual import split_classes
from scl_moa.scenarios.dataset import Dataset
from scl_moa.scenarios.disturbances import with_blips, with_gradual_drifts, with_label_noise
from scl_moa.scenarios.friedman import real_regression, virtual_regression
from scl_moa.scenarios.generated import from_generators
from scl_moa.scenarios.lagged import series
from scl_moa.scenarios.mnist import mixed_drift, real_drift, recurring_drift, virtual_drift
from scl_moa.scenarios.own import from_data, open_data
from scl_moa.scenarios.scenario import Scenario
from scl_moa.scenarios.scheduling import schedule
from scl_moa.scenarios.sources import idx_images, image_folders, labelled, mnist_features

__all__ = [
    "Dataset",
    "Scenario",
    "from_data",
    "from_generators",
    "from_segments",
    "idx_images",
    "image_folders",
    "labelled",
    "mixed_drift",
    "mnist_features",
    "open_data",
    "real_drift",
    "real_regression",
    "recurring_drift",
    "schedule",
    "series",
    "split_classes",
    "virtual_drift",
    "virtual_regression",
    "with_blips",
    "with_gradual_drifts",
    "with_label_noise",
]
