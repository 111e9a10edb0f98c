"""Gives each test that asks for `editor` a debug adapter, which must then end cleanly."""
import pytest

from debug_client import Client


@pytest.fixture
def editor(work):
    client = Client(work)
    yield client
    client.close()
