"""The compiler overrides private parts of Numba. Each test fails if an override stops applying.

Most would do so silently after an upgrade, and cost only compile time or speed.
"""

import re
import sys

import numba
import numpy as np
import pytest
from harness import compiled
from llvmlite import binding
from numba.core import codegen, compiler, errors

from pliant._compiler import jit
from pliant._compiler.aot import machine_code
from pliant._compiler.aot.library import PREFIX
from pliant._compiler.aot.targets import host_platform, targets_of
from pliant._compiler.aot.translation import translate
from pliant._compiler.entry_points import HOMES
from pliant._compiler.lang import inline, kernel
from pliant._compiler.lang.declare import _Pipeline


@inline
def reciprocal(x: float) -> float:
    return 1.0 / x


@kernel
def harmonic(n: int) -> float:
    total = 0.0
    for k in range(n, 4):
        total += reciprocal(k)
    return total


@kernel
def is_infinite(n: int) -> bool:
    return harmonic(n) == np.inf


def divide(n):
    """Has a bit for whether a division gives infinity here, and one for three kernels deep."""
    return 2 * is_infinite(n) + (1.0 / n == np.inf)


def translation(declared):
    compiled(divide)
    return declared.declared.translated


def passes_run(result):
    (times,) = result.metadata["pipeline_times"].values()
    return [name.lower() for name in times]


def defined_in(code):
    return [each.name for each in binding.parse_assembly(code).functions if not each.is_declaration]


def test_dividing_by_zero_gives_infinity_in_entries_and_in_nested_kernels():
    assert [compiled(divide)(n) for n in (0, 1, -1)] == [3, 0, 2]


def test_a_kernel_is_left_unoptimised():
    """The first of LLVM's passes would turn its variables into registers."""
    module = translation(harmonic).library._final_module
    assert re.search(r"%total\S* = alloca double", str(module))
    assert module.data_layout == translation(harmonic).library.codegen._data_layout


def test_only_the_entry_point_is_optimised_and_turned_into_machine_code(monkeypatch):
    seen = {"_optimize_final_module": [], "_finalize_specific": []}
    for name, names in seen.items():
        method = getattr(codegen.JITCodeLibrary, name)

        def spy(library, method=method, names=names):
            names.append(library.name.rpartition(".")[2])
            return method(library)

        monkeypatch.setattr(codegen.JITCodeLibrary, name, spy)

    @kernel
    def double(n: int) -> int:
        return 2 * n

    def outer(n):
        return double(n)

    assert compiled(outer)(21) == 42
    for names in seen.values():
        assert "outer" in names
        assert "double" not in names


def test_a_kernel_holds_its_own_code_only_and_no_wrapper():
    (name,) = defined_in(str(translation(is_infinite).library._final_module))
    assert "is_infinite" in name


def test_only_an_inline_kernel_is_marked_to_be_inlined():
    for declared, expected in ((reciprocal, True), (is_infinite, False)):
        result = translation(declared)
        function = result.library._final_module.get_function(result.fndesc.mangled_name)
        assert (b"alwaysinline" in b" ".join(function.attributes)) == expected


@pytest.mark.parametrize("word", _Pipeline.UNUSED)
def test_an_unused_pass_is_one_of_numba_s_and_is_not_run(word):
    state = compiler.StateDict(flags=compiler.Flags(), func_ir=None)
    usual = compiler.DefaultPassBuilder.define_nopython_pipeline(state).passes
    assert any(word in step.name().lower() for step, _ in usual)
    ours = passes_run(translation(harmonic))
    assert any("lowering" in name for name in ours)
    assert not any(word in name for name in ours)


def test_an_entry_point_skips_the_rewrites_and_has_no_c_wrapper():
    entry, usual = compiled(divide), numba.njit("int64(int64)")(lambda n: n)
    for dispatcher, expected in ((usual, True), (entry, False)):
        (result,) = dispatcher.overloads.values()
        assert any("rewrites" in name for name in passes_run(result)) == expected
        names = defined_in(result.library.get_llvm_str())
        assert any(name.startswith("cfunc.") for name in names) == expected


def test_nothing_can_be_allocated():
    """So no code counts references, and a library compiled ahead of time needs no runtime."""

    def allocate(n):
        return len([n, n])

    with pytest.raises(errors.NumbaError, match="NRT required"):
        compiled(allocate)


@pytest.mark.skipif(bool(numba.config.BOUNDSCHECK), reason="checks are never compiled ahead")
def test_a_library_exports_only_its_entry_points_and_needs_no_other(monkeypatch):
    emit, modules = binding.TargetMachine.emit_object, []

    def spy(machine, module):
        modules.append(module)
        return emit(machine, module)

    monkeypatch.setattr(binding.TargetMachine, "emit_object", spy)
    target = targets_of(host_platform())[0]
    machine_code.object_code(machine_code.optimise(translate("divide", divide), target), target)
    symbols = [*modules[0].functions, *modules[0].global_variables]
    private = (binding.Linkage.internal, binding.Linkage.private)
    visible = {each.name for each in symbols if each.linkage not in private}
    assert {name for name in visible if not name.startswith("llvm.")} == {
        f"{PREFIX}divide",
        f"{PREFIX}divide_code",
    }


def test_the_cache_is_in_a_folder_for_these_sources_and_leaves_numba_s_setting(
    tmp_path, monkeypatch, request
):
    """Numba itself would go on using an entry point's code after a callee had changed."""
    (tmp_path / "triple_entries.py").write_text("def triple(n):\n    return 3 * n\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PLIANT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setitem(HOMES, "triple", "triple_entries")
    request.addfinalizer(lambda: sys.modules.pop("triple_entries", None))
    setting, hits = numba.config.CACHE_DIR, []
    for digest in ("old", "old", "new"):
        monkeypatch.setattr(jit, "module_digest", lambda module, digest=digest: digest)
        entry = jit.compile_entry("triple")
        assert entry(5) == 15
        hits.append(entry.stats.cache_hits.total())
    assert hits == [0, 1, 0]
    assert [index.relative_to(tmp_path).parts[0] for index in tmp_path.rglob("*.nbi")] == [
        "cache",
        "cache",
    ]
    assert setting == numba.config.CACHE_DIR
