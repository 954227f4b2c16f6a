"""Runs, inside GIMP, the file that the run-in-gimp script names."""

import contextlib
import importlib
import os
import sys
import unittest
from pathlib import Path

from gi.repository import Gegl, Gimp

# A display owns its image. GIMP may list the image briefly after the display has closed, and
# deleting it then would free it twice.
displayed_image_ids = set()


def flatten_suite(suite):
    for test in suite:
        yield from flatten_suite(test) if isinstance(test, unittest.TestSuite) else [test]


def run_case(case):
    result = unittest.TestResult()
    case.run(result)
    for image in Gimp.get_images():
        if image.get_id() not in displayed_image_ids:
            image.delete()
    return result


def run_tests(modules, names):
    cases = flatten_suite(map(unittest.defaultTestLoader.loadTestsFromModule, modules))
    cases = [case for case in cases if not names or any(name in case.id() for name in names)]
    print(f"1..{len(cases)}")
    all_passed = True
    for number, case in enumerate(cases, 1):
        result = run_case(case)
        passed = result.wasSuccessful() and not result.skipped
        all_passed &= passed
        print("ok" if passed else "not ok", number, "-", case.id().split(".")[-1], flush=True)
        for failed, trace in (result.errors + result.failures)[:8]:
            print(failed, trace, sep="\n", file=sys.stderr)
    if not all_passed:
        raise AssertionError("tests failed")


def run_file():
    Gegl.init(None)
    Gimp.get_plug_in().set_pdb_error_handler(Gimp.PDBErrorHandler.PLUGIN)
    file, *arguments = os.environ["NFH_ARGUMENTS"].splitlines()
    sys.path.insert(0, str(Path(file).parent))
    module = importlib.import_module(Path(file).stem)

    with open(os.environ["NFH_REPORT"], "w") as report, contextlib.redirect_stdout(report):
        if hasattr(module, "main"):
            module.main(*arguments)
        else:
            paths = [file] + [argument for argument in arguments if argument.endswith(".py")]
            run_tests([importlib.import_module(Path(path).stem) for path in paths],
                      [argument for argument in arguments if argument not in paths])
