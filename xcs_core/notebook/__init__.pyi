from . import show as show
from .panels import Panel as Panel, Snapshots as Snapshots
from .parameters import check_parameters as check_parameters
from .playground import Playground as Playground
from .studies import stored_study as stored_study
