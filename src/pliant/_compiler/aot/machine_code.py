"""Optimises bitcode, and emits object files."""

import json
from typing import Any

from llvmlite import binding, ir

from pliant._compiler.aot.library import PREFIX, STAMP_MARK
from pliant._compiler.aot.targets import Target
from pliant._compiler.entry_points import SMALL_IN_PAGES
from pliant._compiler.lang.spin_wait import define_pause

# Not relaxed SIMD, whose results differ from one processor to the next.
_WASM_FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals"


def optimise(bitcode: bytes, target: Target) -> bytes:
    """The result exports each function whose name has the prefix, and nothing else."""
    machine = _machine(target)
    # This definition takes the place of the one for the machine that translated.
    pause = ir.Module()
    define_pause(pause, machine.triple)
    module = _for_machine(binding.parse_bitcode(bitcode), machine)
    module.link_in(_for_machine(binding.parse_assembly(str(pause)), machine))
    # What is private can be merged into its one caller, or dropped.
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name.startswith(PREFIX):
            symbol.storage_class = "dllexport"
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    options = binding.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = True, False  # as Numba has them
    if target.machine == "wasm32":  # a page must be small, and a browser unrolls for itself
        options.loop_unrolling = options.loop_interleaving = False
        _favour_size(module)
    passes = binding.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return bytes(module.as_bitcode())


def _favour_size(module: Any) -> None:
    functions = [function for function in module.functions if not function.is_declaration]
    if any(function.name.removeprefix(PREFIX) in SMALL_IN_PAGES for function in functions):
        for function in functions:
            function.add_function_attribute("optsize")
            function.add_function_attribute("minsize")


def object_code(optimised: bytes, target: Target) -> bytes:
    machine = _machine(target)
    return bytes(machine.emit_object(_for_machine(binding.parse_bitcode(optimised), machine)))


def stamp_code(stamp: dict[str, Any], target: Target) -> bytes:
    """An object file that exports the stamp."""
    module, text = ir.Module(), bytearray(STAMP_MARK + json.dumps(stamp).encode() + b"\0")
    constant = ir.GlobalVariable(module, ir.ArrayType(ir.IntType(8), len(text)), f"{PREFIX}stamp")
    constant.initializer, constant.global_constant = constant.value_type(text), True
    constant.storage_class = "dllexport"
    if target.system == "windows":  # code that uses floats refers to this, of the C runtime
        ir.GlobalVariable(module, ir.IntType(32), "_fltused").initializer = ir.IntType(32)(0)
    machine = _machine(target)
    return bytes(machine.emit_object(_for_machine(binding.parse_assembly(str(module)), machine)))


def _machine(target: Target) -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    cpu, features = ("mvp", _WASM_FEATURES) if target.machine == "wasm32" else (target.cpu, "")
    llvm_target = binding.Target.from_triple(target.triple or binding.get_process_triple())
    return llvm_target.create_target_machine(
        cpu=cpu, features=features, opt=3, reloc="pic", codemodel="small"
    )


def _for_machine(module: Any, machine: Any) -> Any:
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    return module
