from . import learners as learners
from . import rl as rl
from . import scenarios as scenarios
from .errors import InputError as InputError
from .errors import JavaError as JavaError
from .errors import ScoreWarning as ScoreWarning
from .evaluation import as_moa as as_moa
from .evaluation import evaluate as evaluate
from .models import Model as Model
from .models import load_model as load_model
from .models import new_model as new_model
from .results import Result as Result
from .results import Study as Study
from .results.loading import load as load
from .studies import compare as compare

__version__: str
