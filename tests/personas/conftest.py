import pytest

from tests.personas.persona_support import add_persona


@pytest.fixture
def quill(project):
    """The example persona, in the folder `quill` of `project`."""
    return add_persona(project)
