import pytest

from tests.board_driver import BoardDriver
from tests.sketches import draw_spring_mass


@pytest.fixture
def board():
    return BoardDriver()


@pytest.fixture
def spring_board(board):
    """A board with a recognized spring-mass system."""
    return board.draw_symbols(draw_spring_mass())
