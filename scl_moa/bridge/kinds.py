"""CapyMOA's base classes, each with its twin for regression. `isinstance` takes these."""

from typing import TypeAlias

from capymoa.base import (
    BatchClassifier,
    BatchRegressor,
    Classifier,
    MOAClassifier,
    MOARegressor,
    Regressor,
    SKClassifier,
    SKRegressor,
)

Predictor: TypeAlias = Classifier | Regressor
BatchPredictor: TypeAlias = BatchClassifier | BatchRegressor
MoaPredictor: TypeAlias = MOAClassifier | MOARegressor
SKPredictor: TypeAlias = SKClassifier | SKRegressor
