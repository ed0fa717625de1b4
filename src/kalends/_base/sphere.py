"""Places as vectors from the centre of the Earth, which can be averaged across any meridian."""

import numpy as np

EARTH_RADIUS_KM = 6371.0088
EARTH_AREA_KM2 = 4 * np.pi * EARTH_RADIUS_KM**2

# A label that includes a place has it in its last columns: as latitude and longitude where users
# see it, and as a vector where it is averaged.
N_DEGREES, N_VECTOR = 2, 3
DEGREE_COLUMNS, VECTOR_COLUMNS = np.s_[:, -N_DEGREES:], np.s_[:, -N_VECTOR:]


def to_vectors(places: np.ndarray, check: bool = True) -> np.ndarray:
    """Unit vectors from rows of latitude and longitude in degrees."""
    if check and (np.abs(places) > (90, 360)).any():
        raise ValueError(
            "a place is a latitude (-90 to 90) followed by a longitude (-360 to 360), in degrees"
        )
    latitude, longitude = np.radians(places).T
    across = np.cos(latitude)
    return np.stack([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)], -1)


def to_degrees(vectors: np.ndarray) -> np.ndarray:
    """Latitude and longitude; NaN for a zero vector, such as the mean of opposite places."""
    x, y, z = vectors.T
    places = np.degrees(np.stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)], -1))
    places[np.linalg.norm(vectors, axis=-1) < 1e-12] = np.nan
    return places


def with_place_as_vector(labels: np.ndarray) -> np.ndarray:
    return np.hstack([labels[:, :-N_DEGREES], to_vectors(labels[DEGREE_COLUMNS])])


def with_place_in_degrees(points: np.ndarray) -> np.ndarray:
    return np.hstack([points[:, :-N_VECTOR], to_degrees(points[VECTOR_COLUMNS])])


def great_circle_km(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Distance over the surface between the places that vectors of any length point at."""
    sine = np.linalg.norm(np.cross(vectors, others), axis=-1)
    return EARTH_RADIUS_KM * np.arctan2(sine, (vectors * others).sum(axis=-1))


def distance_table_km(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From each of some unit vectors to each of others. Leading axes broadcast."""
    return EARTH_RADIUS_KM * np.arccos((vectors @ others.swapaxes(-1, -2)).clip(-1, 1))


def distance_km(places: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Between rows of latitude and longitude in degrees."""
    return great_circle_km(to_vectors(places), to_vectors(others))


def disc_area_km2(radius_km: np.ndarray) -> np.ndarray:
    """The area of the surface that lies within a distance of a place."""
    return EARTH_AREA_KM2 * np.sin(radius_km / EARTH_RADIUS_KM / 2) ** 2
