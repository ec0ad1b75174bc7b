#!/usr/bin/env python3
"""Links stand-ins for Debian's OpenCV libraries from its static archives, for wheel.sh.

They hold only what the given binaries call, and need neither LAPACK nor OpenGL, which would bring Fortran and X11.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile


def run(*command: str | Path, source: str = "") -> str:
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def symbols(*arguments: str | Path) -> set[str]:
    return set(run("nm", "--quiet", "--format=just-symbols", *arguments).split())


def installed(name: str) -> Path:
    return Path(run("g++", f"-print-file-name=libopencv_{name}").strip())


def link(module: str, folder: Path, *arguments: str | Path) -> None:
    soname = re.findall(r"SONAME +(\S+)", run("objdump", "-p", installed(f"{module}.so")))[0]
    run("g++", "-shared", "-s", "-o", folder / soname, f"-Wl,-soname,{soname},--as-needed", *arguments)


def unhide(path: Path, names: set[str]) -> None:
    """A static OpenCV hides all its symbols, which no option of the linker or of objcopy undoes."""
    with path.open("r+b") as file:
        table: Any = ELFFile(file).get_section_by_name(".symtab")
        for index in [index for index, symbol in enumerate(table.iter_symbols()) if symbol.name in names]:
            file.seek(table["sh_offset"] + index * table["sh_entsize"] + 5)  # Elf64_Sym::st_other
            file.write(b"\0")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("binaries", type=Path, nargs="+")
    given = parser.parse_args()
    given.folder.mkdir(exist_ok=True)

    archives = installed("imgproc.a"), installed("core.a")
    offered = symbols("--extern-only", "--defined-only", *archives)
    exported = symbols("--dynamic", "--defined-only", installed("imgproc.so"), installed("core.so"))
    wanted = offered & exported & symbols("--dynamic", *given.binaries)
    # 1 is CV_HAL_ERROR_NOT_IMPLEMENTED, after which OpenCV uses its own code.
    stubs = [f"int {name}(void) {{ return 1; }}" for name in sorted(offered) if re.match(r"_Z\d+lapack_", name)]
    stubs.append("void* glXGetProcAddressARB(void) { return 0; }")
    with tempfile.TemporaryDirectory() as work:
        stubbed, merged, exports = (Path(work, name) for name in ("stubs.o", "merged.o", "exports"))
        run("gcc", "-x", "c", "-c", "-fPIC", "-o", stubbed, "-", source="\n".join(stubs))
        run("ld", "-r", "-o", merged, *[f"--undefined={name}" for name in sorted(wanted)], stubbed, *archives)
        unhide(merged, wanted)
        exports.write_text(f"{{ global: {'; '.join(wanted)}; local: *; }};")
        options = f"-Wl,--version-script={exports},-Bsymbolic,--gc-sections,--no-undefined"
        link("core", given.folder, options, merged, "-ltbb", "-lz")
    link("imgproc", given.folder, "-x", "c", "/dev/null")


if __name__ == "__main__":
    main()
