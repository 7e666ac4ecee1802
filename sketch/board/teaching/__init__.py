"""The screens that teach symbols, manage them, and explain recognition results."""

from sketch.board.teaching.explanation import ExplanationScreen
from sketch.board.teaching.gallery import GalleryScreen, create_correction_command
from sketch.board.teaching.recognition_demo import RecognitionDemoScreen
from sketch.board.teaching.symbol_editor import SymbolEditorScreen

__all__ = [
    "ExplanationScreen",
    "GalleryScreen",
    "RecognitionDemoScreen",
    "SymbolEditorScreen",
    "create_correction_command",
]
