from .of_anything import figure as figure, source as source, table as table
from .of_claims import verdict as verdict
from .of_mazes import (
    heat as heat,
    mazes as mazes,
    moves as moves,
    policy as policy,
    slip_model as slip_model,
    walks as walks,
)
from .of_results import (
    curves as curves,
    errors as errors,
    evolution as evolution,
    noise_estimates as noise_estimates,
    runs as runs,
)
from .of_studies import (
    against_published as against_published,
    against_slip as against_slip,
    variants as variants,
)
