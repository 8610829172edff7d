"""What a run is made of: a learner and a schedule. Frozen, and checked when made."""

import tomllib
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields, replace
from inspect import isfunction
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from . import checks, limits

_PRESETS = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))
LEARNER_PRESETS = _PRESETS["learners"]
SCHEDULE_PRESETS = _PRESETS["schedules"]
SMALL = 1e-6
USUAL_MAX_STEPS = 500
PHI_NEEDS = "φ tests a share of the mean prediction, which must not be. Set phi=0."
# A method by one of these names is meant to change the algorithm. Settings cannot.
STEPS = {
    "solve", "match", "cover", "prediction_array", "choose_action", "reinforce",
    "update", "update_rule", "update_prediction", "update_error", "update_noise",
    "accuracy", "update_fitness", "run_ga", "select", "offspring", "crossover",
    "mutate", "mutate_action", "subsumes", "specify_is_due", "specify", "insert",
    "delete_down_to", "deletion_vote",
}  # fmt: skip


def setting(default: Any, meaning: str, *allowed: Any) -> Any:
    """A field with its documentation, and its range (low, high) or its choices."""
    return field(default=default, metadata={"meaning": meaning, "allowed": allowed})


def _checked(setting: Field[Any], value: object) -> Any:
    """The value, as the type of the setting's default."""
    allowed = setting.metadata["allowed"]
    match setting.default:
        case bool():
            if isinstance(value, bool | np.bool_):
                return bool(value)
            raise ValueError(f"{setting.name} must be True or False, not {value!r}.")
        case None if value is None:
            return None
        case int() | None:
            return checks.whole_number(setting.name, value, *allowed)
        case float():
            return checks.number(setting.name, value, *allowed)
    return str(checks.one_of(setting.name, value, allowed))


@dataclass(frozen=True, kw_only=True)
class Settings:
    def __new__(cls, *_: Any, **values: Any) -> Self:
        known = [each.name for each in fields(cls)]
        for name in values:
            if name not in known:
                advice = checks.suggestion(name, known)
                raise TypeError(f"{cls.__name__} has no setting {name!r}. {advice}")
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for each in fields(self):
            value = _checked(each, getattr(self, each.name))
            object.__setattr__(self, each.name, value)

    def replace(self, **changes: Any) -> Self:
        """Change some settings.

        Args:
            changes: their new values, by name.

        Returns:
            A copy.
        """
        return replace(self, **changes)


def engine_values(settings: Settings) -> dict[str, bool | int | float]:
    """As the engine reads them: mutation="niche" becomes the flag `mutation_niche`."""
    values = {}
    for each in fields(settings):
        value = getattr(settings, each.name)
        if isinstance(value, str):
            for choice in each.metadata["allowed"]:
                values[f"{each.name}_{choice}"] = choice == value
        else:
            values[each.name] = value
    return values


def changes(settings: Settings, base: Settings | None = None) -> dict[str, Any]:
    """What differs from `base`, or else from the defaults."""
    usual = vars(base or type(settings)())
    return {
        name: value for name, value in vars(settings).items() if value != usual[name]
    }


def keywords(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]


@dataclass(frozen=True, kw_only=True, repr=False)
class XCS(Settings):
    """XCS; XCSμ with `estimate_noise`; XCSM with `memory_bits`.

    The defaults are the xcslib preset.
    """

    population_size: int = setting(
        1600, "N, the most classifiers.", 1, limits.POPULATION_SIZE
    )
    population_counts: str = setting(
        "copies",
        "What N counts: every copy of a classifier (microclassifiers), or distinct "
        "ones (macroclassifiers).",
        "copies",
        "distinct",
    )
    beta: float = setting(0.2, "β, the learning rate.", SMALL, 1)
    gamma: float = setting(0.71, "γ, the discount.", 0, 1)
    exploration_rate: float = setting(
        1.0, "How often a learning problem takes a random action.", 0, 1
    )
    learning_step_limit: int = setting(
        0,
        "Teletransportation: give up a learning problem after this many steps. 0 is "
        "off.",
        0,
        limits.MAX_STEPS,
    )
    untried_action_rate: float = setting(
        0.0,
        "How often a learning step draws from all actions, and covers one that [M] "
        "lacks.",
        0,
        1,
    )
    random_ties: bool = setting(
        True, "Break ties between best actions at random, or take the first."
    )

    error_threshold: float = setting(
        10.0, "ε0, in payoff units: the papers' 0.01 × 1000.", SMALL, 1000
    )
    accuracy: str = setting(
        "power",
        "κ above ε0: α(ε/ε0)^−ν, or α^((ε − ε0)/ε0). Or α^(ε/ε0) with ε measured "
        "relative to [A].",
        "power",
        "exponential",
        "relative",
    )
    alpha: float = setting(0.1, "α in the accuracy function.", SMALL, 1)
    nu: int = setting(5, "ν in the power accuracy function.", 0, 100)
    update_order: str = setting(
        "error_first", "Which moves first.", "error_first", "prediction_first"
    )
    mam: bool = setting(
        True,
        "Average a classifier's first 1/β updates of prediction, error and set size.",
    )
    update_in_tests: bool = setting(True, "Update classifiers in test problems too.")
    lambda_returns: bool = setting(
        False, "Pay classifiers λ-returns over several steps, not one-step payoffs."
    )
    return_lambda: float = setting(
        0.9, "λ: the weight of what followed, against the next prediction.", 0, 1
    )
    return_horizon: int = setting(
        4, "h: λ-returns are paid every h steps, and when a problem ends.", 1, 1000
    )

    covering: str = setting(
        "all_actions",
        "Cover when [M] is empty, lacks a move, or lacks a pair of move and internal "
        "action.",
        "empty",
        "all_moves",
        "all_actions",
    )
    covering_rounds: int = setting(
        1, "Cover until the test for it passes, at most so often a step.", 1, 1000
    )
    phi: float = setting(
        0.0, "φ: also cover when [M] predicts under φ × the population's mean.", 0, 10
    )
    phi_compares: str = setting(
        "total",
        "What φ tests: the total prediction of [M]'s classifiers, the prediction "
        "array's sum, or its best.",
        "total",
        "array",
        "best",
    )
    phi_replaces: str = setting(
        "any",
        "What makes way when φ covers: any classifier, by ordinary deletion; the one "
        "in [M] that predicts least; those behind the best action; or all of [M].",
        "any",
        "weakest",
        "best_action",
        "match_set",
    )
    covered_start: str = setting(
        "constants",
        "A covered classifier's p, ε, F: `initial_prediction`, 0, 0.01; or the "
        "population's means, with a tenth of the fitness.",
        "constants",
        "population",
    )
    initial_prediction: float = setting(
        10.0, "p_I, the prediction that a covered classifier starts with.", -1e6, 1e6
    )
    wildcards: float = setting(
        0.3, "P#, the chance of # in each sensor bit of a covered classifier.", 0, 1
    )
    generalise_in_covering: bool = setting(True, "Let covering put # in conditions.")
    generalise_in_mutation: bool = setting(True, "Let mutation put # in conditions.")

    ga_threshold: int = setting(
        25, "θ, the mean time between GA calls in an action set.", 0, 10**12
    )
    ga_clock: str = setting(
        "learning_steps", "Which steps θ counts.", "learning_steps", "all_steps"
    )
    crossover_rate: float = setting(0.8, "χ, the chance of crossover.", 0, 1)
    crossover: str = setting(
        "joint", "One cut through both conditions, or one in each.", "joint", "separate"
    )
    mutation_rate: float = setting(0.01, "The chance that a symbol mutates.", 0, 1)
    mutation: str = setting(
        "niche", "Keep the child matching, or take any other symbol.", "niche", "free"
    )
    action_mutation: str = setting(
        "symbols",
        "Mutate each symbol (3 bits, or 2 + b ternary), or the move and the internal "
        "action whole.",
        "symbols",
        "whole",
    )
    child_start: str = setting(
        "parents",
        "A child's ε: its parents', a quarter of theirs, or a quarter of the "
        "population's mean. "
        "Its F is a tenth of the same source's.",
        "parents",
        "quartered",
        "population",
    )
    child_experience: int = setting(
        1, "A child's experience. With MAM, 0 forgets what it inherits.", 0, 1000
    )
    ga_subsumption: bool = setting(
        True, "Let an accurate, more general classifier absorb a child."
    )
    subsumption_experience: int = setting(
        20, "θ_sub: a subsumer's experience exceeds this.", 0, 10**12
    )
    low_fitness: float = setting(
        0.1, "δ: delete sooner below δ × mean fitness. 0 is set size alone.", 0, 1
    )
    deletion_experience: int = setting(
        20, "θ_del: low fitness counts above this experience.", 0, 10**12
    )

    specify: bool = setting(False, "Use the Specify operator.")
    specify_in_tests: bool = setting(False, "Let Specify act in test problems too.")
    specify_experience: int = setting(
        20, "N_Sp: [A]'s mean experience must exceed this.", 0, 10**12
    )
    specify_rate: float = setting(
        0.5, "P_Sp, the chance that Specify fills each #.", 0, 1
    )

    estimate_noise: bool = setting(
        False, "XCSμ: estimate the environment's noise μ, and discount it."
    )
    noise_beta: float = setting(0.05, "β_ε, the learning rate of μ.", 0, 1)
    noise_start: str = setting(
        "zero", "Where μ starts: 0, or [A]'s least error.", "zero", "least_error"
    )
    noise_update: str = setting(
        "before_error", "When μ moves.", "before_error", "after_error"
    )
    inherited_noise: float = setting(
        1.0, "The share of its parents' μ that a child starts with.", 0, 1
    )

    memory_bits: int = setting(
        0, "XCSM: b, the register's size.", 0, limits.MEMORY_BITS
    )
    register: str = setting(
        "rules",
        "What writes the register: the classifiers' internal actions; a digest of the "
        "last input and move; or that digest, when the classifiers ask for it.",
        "rules",
        "digest",
        "gated",
    )
    write_on_change: bool = setting(
        False, "Write the register only when a move changes the input."
    )
    internal_wildcards: float = setting(0.3, "P# for the internal condition.", 0, 1)
    internal_action_wildcards: float = setting(
        1 / 3, "P# for the internal action: # keeps a bit.", 0, 1
    )

    def __init_subclass__(cls) -> None:
        for name, member in vars(cls).items():
            if isfunction(member) and name in STEPS:
                raise TypeError(
                    "XCS holds only settings, so the engine would never call "
                    f"{cls.__name__}.{name}. To change the algorithm, subclass "
                    "xcs_core.CompiledXCS or PlainXCS."
                )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.accuracy == "relative" and (self.specify or self.estimate_noise):
            raise ValueError(
                "accuracy='relative' has signed errors, "
                "which Specify and μ cannot work with."
            )
        if self.phi and self.initial_prediction < 0:
            raise ValueError(f"initial_prediction is negative. {PHI_NEEDS}")
        if self.register != "rules" and self.memory_bits < 2:
            raise ValueError(
                f"register={self.register!r} needs memory_bits of 2 or more, "
                "for its digests."
            )
        self._check_room(action_counts(self))

    def _check_room(self, counts: "ActionCounts") -> None:
        moves, actions, *_ = counts
        needed = {"empty": 1, "all_moves": moves, "all_actions": actions}[self.covering]
        if needed > self.population_size:
            cause = (
                f"covering={self.covering!r} needs {needed:,} classifiers for each "
                f"input, but population_size is {self.population_size:,}."
            )
            if actions > moves:
                cause = f"With {self.memory_bits} memory bits, {cause}"
            advice = "Raise population_size, or use covering='empty'."
            raise checks.AdvisedError(cause, advice)

    @property
    def _most_copies(self) -> int:
        counts_copies = self.population_counts == "copies"
        return self.population_size if counts_copies else limits.COPIES

    def _check_size(self, numerosities: Any) -> None:
        """Refuse a population that these settings have no room for."""
        size, copies = self.population_size, int(numerosities.sum())
        if copies > self._most_copies:
            limit = "population_size" if self._most_copies == size else "the limit"
            raise ValueError(
                f"The rules' numerosities add up to {copies:,}, "
                f"but {limit} is {self._most_copies:,}."
            )
        if len(numerosities) > size:
            raise ValueError(
                f"There are {len(numerosities):,} distinct rules, "
                f"but population_size is {size:,}."
            )

    def __repr__(self) -> str:
        """The call that makes these settings from the preset nearest to them."""
        changed = {name: changes(self, XCS.preset(name)) for name in LEARNER_PRESETS}
        nearest = min(changed, key=lambda name: len(changed[name]))
        arguments = [repr(nearest), *keywords(changed[nearest])]
        return f"XCS.preset({', '.join(arguments)})"

    @property
    def _name(self) -> str:
        """What the papers would call it, such as "XCSμ" or "XCSM2 with Specify"."""
        name = f"XCSM{self.memory_bits}" if self.memory_bits else "XCS"
        if self.estimate_noise:
            name += "μ"
        extras = []
        if self.specify:
            extras.append("Specify")
        if self.lambda_returns:
            extras.append("λ-returns")
        return f"{name} with {' and '.join(extras)}" if extras else name

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """Look up a named set of settings. docs/settings.md lists them.

        Args:
            name: such as "lanzi1999_v3".
            changes: settings that are to differ from it.

        Returns:
            The settings.
        """
        checks.one_of("preset", name, LEARNER_PRESETS)
        return cls(**LEARNER_PRESETS[name] | changes)


@dataclass(frozen=True, kw_only=True)
class QLearning(Settings):
    """Tabular Q-learning over the same sensors and moves, from a table of zeros."""

    beta: float = setting(0.2, "β, the learning rate.", SMALL, 1)
    gamma: float = setting(0.71, "γ, the discount.", 0, 1)
    exploration_rate: float = setting(
        1.0, "How often a learning problem takes a random move.", 0, 1
    )
    update_in_tests: bool = setting(True, "Update the table in test problems too.")
    memory_bits: ClassVar[int] = 0
    register: ClassVar[str] = "rules"
    _name: ClassVar[str] = "Q-learning"
    _most_copies: ClassVar[int] = 0


@dataclass(frozen=True, kw_only=True)
class Schedule(Settings):
    """How many problems a run has, and of which kind."""

    problems: int = setting(
        6000, "Learning and test problems together.", 0, limits.PROBLEMS_TIMES_RUNS
    )
    max_steps: int | None = setting(
        None,
        "A problem stops after this many steps. None is the environment's own time "
        f"limit, or else {USUAL_MAX_STEPS}.",
        1,
        limits.MAX_STEPS,
    )
    alternate: bool = setting(
        False, "Alternate learning and tests, instead of tossing a coin."
    )
    final_tests: int = setting(
        0, "Test problems that follow the others.", 0, limits.PROBLEMS_TIMES_RUNS
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.problems + self.final_tests == 0:
            raise ValueError(
                "There is nothing to run: problems and final_tests are both 0."
            )

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """Look up a named schedule.

        Args:
            name: its own, or that of any preset of its paper.
            changes: settings that are to differ from it.

        Returns:
            The schedule.
        """
        of_papers = [each for each in LEARNER_PRESETS if each.startswith("lanzi")]
        checks.one_of("preset", name, dict.fromkeys([*SCHEDULE_PRESETS, *of_papers]))
        paper, _, _ = name.partition("_")
        return cls(**SCHEDULE_PRESETS[paper] | changes)


LearnerSettings = XCS | QLearning


class ActionCounts(NamedTuple):
    moves: int
    actions: int  # pairs of a move and an internal action
    written_bits: int  # the symbols of an internal action
    null_move: bool  # in a maze, rules that write may also stand still


def action_counts(learner: LearnerSettings, task_moves: int = 0) -> ActionCounts:
    """In a maze, or else in a task with so many moves."""
    bits = {"rules": learner.memory_bits, "gated": 1, "digest": 0}[learner.register]
    null_move = bits > 0 and not task_moves
    moves = task_moves or 8 + null_move
    internal_actions = 2 if learner.register == "gated" else 3**bits
    return ActionCounts(moves, moves * internal_actions, bits, null_move)
