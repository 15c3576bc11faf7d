"""The one place that imports XGBoost, which only training needs and which may not load."""

from types import ModuleType

from reticent.errors import ReticentError


def load_xgboost() -> ModuleType:
    try:
        import xgboost
    except (ImportError, ValueError) as error:
        raise ReticentError(
            "XGBoost can't be loaded, so the gate can't learn. "
            "On macOS, run `brew install libomp`. Elsewhere, reinstall Reticent."
        ) from error
    return xgboost
