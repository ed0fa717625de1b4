from threadpoolctl import threadpool_info, threadpool_limits

from kalends._base.blas import blas_threads


def test_overlapping_calls_leave_blas_threads_as_they_were():
    def counts():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    with threadpool_limits(3, "blas"):
        first, second = blas_threads(1), blas_threads(2)
        first.__enter__()
        assert counts() == {1}
        with second:
            assert counts() == {2}
            first.__exit__(None, None, None)
            assert counts() == {2}
        assert counts() == {3}
