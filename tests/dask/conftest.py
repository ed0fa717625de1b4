import dask
import pytest
from dask.distributed import Client, LocalCluster


@pytest.fixture(scope="session")
def workers():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(workers):
    # The client itself stays out of the settings, which are pickled when a worker restarts.
    with workers.as_current(), dask.config.set(scheduler="distributed"):
        yield workers


@pytest.fixture
def inline():
    with dask.config.set(scheduler=dask.get):
        yield
