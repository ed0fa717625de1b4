"""Section 3 of the paper, written naively.

`rows` holds one list of distances to the training documents for each factor of (3.1).
"""

import math

import numpy as np

LOG_KERNELS = {
    "exponential": lambda x: -x,
    "gaussian": lambda x: -x * x / 2,
    "epanechnikov": lambda x: math.log(1 - x * x) if x < 1 else -math.inf,
    "triangular": lambda x: math.log(1 - x) if x < 1 else -math.inf,
    "uniform": lambda x: 0 if x <= 1 else -math.inf,
}


def neighbourhood(rows, m, skip=(), unrelated=math.inf):
    others = [j for j in range(len(rows[0])) if j not in skip]
    related = [[j for j in others if row[j] < unrelated] for row in rows]
    if m is None:
        return others if any(related) else []
    nearest = (
        sorted(some, key=row.__getitem__)[:m] for row, some in zip(rows, related, strict=True)
    )
    return sorted(set().union(*nearest))


def weights(rows, h, m, kernel="exponential", searched=None, **eligible):
    """(3.1) by document, scaled to sum to one."""
    logs = {
        j: sum(LOG_KERNELS[kernel](row[j] / width) for row, width in zip(rows, h, strict=True))
        for j in neighbourhood(rows[:searched], m, **eligible)
    }
    logs = {j: value for j, value in logs.items() if value > -math.inf}
    peak = max(logs.values(), default=0)
    total = sum(math.exp(value - peak) for value in logs.values())
    return {j: math.exp(value - peak) / total for j, value in logs.items()}


def mean(a, t):
    """(3.2)."""
    return sum(t[j] * weight for j, weight in a.items()) if a else t[0] * math.nan


def median(a, t):
    costs = {t[j]: sum(weight * abs(t[k] - t[j]) for k, weight in a.items()) for j in a}
    best = [value for value, cost in costs.items() if cost <= min(costs.values()) + 1e-9]
    return (min(best) + max(best)) / 2


def predictions(query_matrices, t, h, m, statistic=mean, **options):
    queries = zip(*query_matrices, strict=True)
    return np.array([statistic(weights(rows, h, m, **options), t) for rows in queries])


def left_out(matrices, t, j, h, m, groups=None, statistic=mean, **options):
    skip = [j] if groups is None else np.flatnonzero(groups == groups[j]).tolist()
    a = weights([matrix[j] for matrix in matrices], h, m, skip=skip, **options)
    return statistic(a, t) if a else np.mean(t, axis=0)


def loss(matrices, t, judges, h, m, power=2, **options):
    """The sum in (3.3). `judges` maps each document of K to its weight factor."""
    return sum(
        factor * np.linalg.norm(t[j] - left_out(matrices, t, j, h, m, **options)) ** power
        for j, factor in judges.items()
    )


def global_loss(matrices, t, h, m, **options):
    return loss(matrices, t, dict.fromkeys(range(len(t)), 1 / len(t)), h, m, **options)


def error_estimate(matrices, rows, t, h, m, groups=None, **options):
    """s(i)."""
    a = weights(rows, h, m, **options)
    return math.sqrt(loss(matrices, t, a, h, m, groups=groups, **options)) if a else math.nan


def place(a, places):
    x = y = z = 0
    for j, weight in a.items():
        latitude, longitude = map(math.radians, places[j])
        x += weight * math.cos(latitude) * math.cos(longitude)
        y += weight * math.cos(latitude) * math.sin(longitude)
        z += weight * math.sin(latitude)
    return math.degrees(math.asin(z / math.hypot(x, y, z))), math.degrees(math.atan2(y, x))


def haversine_km(one, other):
    (p, a), (q, b) = np.radians(one), np.radians(other)
    half = math.sin((p - q) / 2) ** 2 + math.cos(p) * math.cos(q) * math.sin((a - b) / 2) ** 2
    return 2 * 6371.0088 * math.asin(math.sqrt(half))
