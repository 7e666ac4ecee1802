"""Benchmarks of the real window under Xvfb, driven through XTEST. Linux only."""

from importlib import import_module

BENCHMARK_MODULES = ("drawing", "done", "answer", "explain", "features", "startup", "slides", "long_lesson")


def generate_tables(name_filter=""):
    for module_name in BENCHMARK_MODULES:
        if name_filter in module_name:
            yield from import_module(f"{__name__}.{module_name}").generate_tables()
