"""Learners that keep a log of events."""

import json

import pandas as pd

from scl_moa.bridge.traits import event_log_of
from scl_moa.learners.base import Learner
from scl_moa.scores.events import event_frame


class ReportsEvents(Learner):
    def events(self) -> pd.DataFrame:
        """The latest 10,000, each at its row among all that were given to `train`, from 0."""
        return event_frame(json.loads(str(event_log_of(self).toJson(0, 0))))
