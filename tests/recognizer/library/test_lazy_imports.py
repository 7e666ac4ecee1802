import subprocess
import sys


def test_segmentation_and_storage_import_neither_scipy_nor_library():
    program = (
        "import sys, recognizer.storage; from recognizer import Stroke, segment;"
        "segment(Stroke([(0, 0), (0, 80), (120, 80)])); print(*sys.modules)"
    )
    loaded_modules = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "recognizer.segmentation.incremental" in loaded_modules
    assert not loaded_modules & {"scipy", "recognizer.library", "recognizer.appearance"}


def test_default_library_imports_neither_paper_method():
    program = "import sys; from recognizer import Library; Library(); print(*sys.modules)"
    loaded_modules = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "recognizer.library" in loaded_modules
    assert not loaded_modules & {"scipy", "recognizer.network", "recognizer.perceptual"}
