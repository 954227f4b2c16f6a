#!/usr/bin/env python3
"""Compiles the core and nfh for Windows, without generating code, and prints TAP.

Usage: check_compilation.py BUILD-DIRECTORY

Each file gets the flags that it has in BUILD-DIRECTORY, a Linux build. The C library's headers are
MinGW's. The other libraries' are Linux's, so no dependency needs to be cross-built.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
COMPILER = ["clang-22", "--target=x86_64-w64-mingw32ucrt", "-Werror"]
PORTABLE_FLAG = re.compile(r"-(I|isystem|D|std=|W(?!a,)|m|-embed-dir)")
# /usr/include itself must stay off the include path, or POSIX headers would be found.
LIBC_FLAG = re.compile(r"-(I|isystem)/usr/include(/\w+-linux-gnu)?")
CODEC_HEADERS = ("j*.h", "tiff*.h", "z*.h", "fftw3.h", "isa-l*")
# Changes glibconfig.h from LP64 Unix to LLP64 Windows.
GLIB_CONFIG_SUBSTITUTIONS = {
    r"signed long ": "signed long long ",
    r"\((glong|gulong)\) \((?=[piu]\))": "(gintptr) (",
    r"(val##U?L)": r"\1L",
    r'"l([iu]?)"': r'"ll\1"',
    r"G_(MAX|MIN)(U?)LONG$": r"G_\1\2INT64",
    r"(GLIB_SIZEOF_LONG +)8": r"\g<1>4",
    r"G_OS_UNIX": "G_OS_WIN32\n#define G_PLATFORM_WIN32",
    r"#define GLIB_HAVE_ALLOCA_H": "",
}


def write_include_directory(directory):
    system = Path("/usr/include")
    for parent in system, system / sysconfig.get_config_var("MULTIARCH"):
        for header in (path for pattern in CODEC_HEADERS for path in parent.glob(pattern)):
            (directory / header.name).symlink_to(header)

    library_directory = subprocess.check_output(
        ["pkg-config", "--variable=libdir", "glib-2.0"], text=True).strip()
    config = Path(library_directory, "glib-2.0/include/glibconfig.h").read_text()
    for pattern, replacement in GLIB_CONFIG_SUBSTITUTIONS.items():
        config = re.sub(pattern, replacement, config, flags=re.MULTILINE)
    (directory / "glibconfig.h").write_text(config)


def read_commands(build_directory):
    """Returns {source path: flags}, with one instruction set for each kernel."""
    commands = {}
    for entry in json.loads((build_directory / "compile_commands.json").read_text()):
        source = (build_directory / entry["file"]).resolve()
        if source.is_relative_to(TOP / "src"):
            flags = filter(PORTABLE_FLAG.match, shlex.split(entry["command"]))
            commands.setdefault(source, [flag for flag in flags if not LIBC_FLAG.fullmatch(flag)])
    return commands


def main():
    build_directory = Path(sys.argv[1]).resolve()
    commands = read_commands(build_directory)
    with tempfile.TemporaryDirectory() as include_directory:
        write_include_directory(Path(include_directory))
        includes = ["-isystem", include_directory, "-isystem", TOP / "tests/windows/include"]

        def run_compiler(source, *arguments):
            return subprocess.run([*COMPILER, *includes, *commands[source], *arguments],
                                  cwd=build_directory).returncode == 0

        # Parsing GIO's headers would take most of the time.
        precompiled = Path(include_directory, "gio.pch")
        run_compiler(TOP / "src/io/error.c", TOP / "pch/libgio.h", "-o", precompiled)

        def compile_source(source):
            uses_gio = any("glib-2.0" in flag for flag in commands[source])
            return run_compiler(source, "-fsyntax-only", source,
                                *["-include-pch", precompiled] * uses_gio)

        with ThreadPoolExecutor(os.cpu_count()) as executor:
            results = list(executor.map(compile_source, commands))

    for number, (source, has_passed) in enumerate(zip(commands, results), 1):
        print("ok" if has_passed else "not ok", number, "-", source.relative_to(TOP))
    print(f"1..{len(results)}")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
