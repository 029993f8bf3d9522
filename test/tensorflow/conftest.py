import os

import pytest

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("KERAS_BACKEND", "tensorflow")


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """One Spark context for all the jobs that need none of their own."""
    # It imports TensorFlow, which must find the settings above.
    from spark_driver import Spark

    session = Spark(tmp_path_factory.mktemp("spark"))
    yield session
    session.close()
