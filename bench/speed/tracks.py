"""The forecasters, with ARMA beside statsmodels and NSGA-III beside pymoo."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.indicators.igd import IGD
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions
from statsmodels.tsa.arima.model import ARIMA

from speed.inputs import POSES, trained, unscaled
from speed.jobs import Job, library_cost
from speed.measure import Cost, isolated, quickest, timed
from speed.tables import Case, Group, Peer

UNTRAINED = ["auto", "cv"]
TRAINED = ["arma", "mlp", "elman", "desn", "lstm", "mmp"]
OPTIMIZERS = ["nsga3", "mopso", "mogwo", "momvo"]
AR_ORDER, MA_ORDER = 4, 2
USUAL_GENERATIONS = 50


def statsmodels_cost(size: float) -> Cost:
    """Of the same fit as library.cpp's, by Hannan-Rissanen: ARIMA's default takes far longer."""
    moves_m = np.diff(pd.read_csv(POSES(size)).x_m)

    def once() -> Cost:
        warnings.simplefilter("ignore")
        free = {"enforce_stationarity": False, "enforce_invertibility": False}
        model = ARIMA(moves_m, order=(AR_ORDER, 0, MA_ORDER), trend="n", **free)
        fit = partial(model.fit, method="hannan_rissanen")
        cost = timed(partial(fit, return_params=True))
        return replace(cost, note=f"{1000 * np.abs(fit().resid).mean():.2f} mm")

    return isolated(lambda: quickest(once))


def optimizer_cost(optimizer: str, size: float) -> Cost:
    options = f"--set=optimizer={optimizer}", f"--set=generations={USUAL_GENERATIONS * size:.0f}"
    return quickest(lambda: library_cost("optimize", *options))


def pymoo_cost(size: float) -> Cost:
    lines = get_reference_directions("das-dennis", 3, n_partitions=12)
    problem = get_problem("dtlz2", n_var=12, n_obj=3)
    end = "n_gen", round(USUAL_GENERATIONS * size)

    def once() -> Cost:
        found = []
        cost = timed(lambda: found.append(minimize(problem, NSGA3(lines, 92), end, seed=1).F))
        return replace(cost, note=f"{IGD(problem.pareto_front(lines))(found[0]):.1e}")

    return isolated(lambda: quickest(once))


def group() -> Group:
    cases: list[Case] = []
    for method in TRAINED:
        training = Job("train track", POSES, "model", method=method)
        cases += training.cases(f"`train track`, `{method}`", "CLI")
    for method in UNTRAINED + TRAINED:
        options: dict[str, object] = {"method": method}
        if method in TRAINED:
            options["model"] = unscaled(trained("track", POSES, method=method))
        forecast = Job("forecast", POSES, "csv", **options)
        cases += forecast.cases(f"`forecast`, `{method}`", "CLI", "Python")
        cases += Job("push poses", POSES, None, **options).cases(
            f"`TrajectoryMonitor::add`, `{method}`", "C++"
        )

    arma = Job("fit arma", POSES, ar_order=AR_ORDER, ma_order=MA_ORDER)
    cases += arma.cases("`Arma::fit`", "C++", peer=Peer("statsmodels", statsmodels_cost))
    for optimizer in OPTIMIZERS:
        peer = Peer("pymoo", pymoo_cost) if optimizer == "nsga3" else None
        cases.append(
            Case(f"`optimize`, `{optimizer}`", "C++", partial(optimizer_cost, optimizer), peer)
        )
    return Group(
        f"The usual track is five minutes at 20 Hz. ARMA({AR_ORDER}, {MA_ORDER}) is fitted to its "
        f"moves in x. The optimizers usually take {USUAL_GENERATIONS} generations of 92 on DTLZ2.",
        cases,
    )
