"""Measures what Triton allocates. Needs no GPU.

    python measure.py CASES RESULTS [--quick]

CASES is a JSON list of {arch, warpSize, config}, and RESULTS is written. With --quick it stops
once the buffers are allocated, which is much faster but names passes of Triton 3.6.
"""
import json
import sys

import kernels
import triton
from triton._C.libtriton import amd, ir, nvidia, passes
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, make_backend

PTX_VERSION = 88


def get_element_type(arch, name):
    if name == "fp8":
        return "fp8e4b8" if arch == "gfx942" else "fp8e4nv"
    return "i8" if name == "int8" else name


def create_source(arch, config):
    element = get_element_type(arch, config["type"])
    narrow_output = "bf16" if element == "bf16" else "fp16"
    output = "fp32" if element == "fp32" or config.get("outputBytes") == 4 else narrow_output
    constants = {"BLOCK_M": config["blockM"], "BLOCK_N": config["blockN"]}
    if config["operation"] == "matmul":
        kernel, types = kernels.matmul, {"a": f"*{element}", "b": f"*{element}", "c": f"*{output}"}
        constants["BLOCK_K"] = config["blockK"]
        constants["TRANSPOSED_B"] = config.get("transposedB", True)
        constants["PRECISION"] = "ieee" if config.get("ieee") else None
    else:
        kernel, types = kernels.attention, dict.fromkeys(("q", "k", "v", "out"), f"*{element}")
        types["scale"] = "fp32"
        constants["HEAD_DIM"] = config["headDim"]
    signature = {name: "constexpr" if name in constants else types.get(name, "i32")
                 for name in kernel.arg_names}
    # The specialization hints of a launch with aligned tensors under 2 GiB and sizes divisible by 16.
    aligned = [["tt.divisibility", 16]]
    pointer = aligned + ([["tt.pointer_range", 32]] if arch.startswith("gfx") else [])
    hints = {(index,): pointer if kind.startswith("*") else aligned
             for index, kind in enumerate(signature.values()) if kind not in ("constexpr", "fp32")}
    return ASTSource(kernel, signature, constants, hints)


def allocate_buffers(module, target):
    manager = ir.pass_manager(module.context)
    if target.backend == "hip":
        amd.passes.ttgpuir.add_optimize_lds_usage(manager, target.arch, 0)
        passes.convert.add_scf_to_cf(manager)
        amd.passes.ttgpuir.add_allocate_shared_memory(manager)
    else:
        passes.ttgpuir.add_combine_tensor_select_and_if(manager)
        passes.ttgpuir.add_allocate_warp_groups(manager)
        passes.convert.add_scf_to_cf(manager)
        nvidia.passes.ttgpuir.add_allocate_shared_memory_nv(manager, target.arch, PTX_VERSION)
        nvidia.passes.ttnvgpuir.add_allocate_tensor_memory(manager)
    manager.run(module, "allocate_buffers")
    return module.get_int_attr("ttg.shared"), module.get_int_attr("ttg.tensor_memory_size")


def measure_allocation_passes(source, target, settings):
    backend = make_backend(target)
    options = backend.parse_options(settings)
    stages, context = {}, ir.context()
    backend.add_stages(stages, options, source.language)
    ir.load_dialects(context)
    backend.load_dialects(context)
    module = source.make_ir(target, options, backend.get_codegen_implementation(options),
                            backend.get_module_map(), context)
    metadata = {"target": target, **vars(options)}
    for stage in ("ttir", "ttgir"):
        module = stages[stage](module, metadata)
    return allocate_buffers(module, target)


def measure_full_compile(source, target, settings):
    metadata = triton.compile(source, target=target, options=settings).metadata
    return metadata.shared, getattr(metadata, "tmem_size", 0)


def measure_case(case, measure):
    arch, config = case["arch"], case["config"]
    backend, name = ("hip", arch) if arch.startswith("gfx") else ("cuda", int(arch[3:]))
    settings = {"num_warps": config["numWarps"], "num_stages": config["numStages"]}
    try:
        shared, columns = measure(create_source(arch, config), GPUTarget(backend, name, case["warpSize"]), settings)
    except Exception as error:  # Each of Triton's stages fails with a class of its own.
        return {"error": (str(error) or repr(error)).strip().splitlines()[-1]}
    return {"shared": shared, "tensorMemory": columns or 0}


def main():
    cases_path, results_path, *flags = sys.argv[1:]
    measure = measure_allocation_passes if "--quick" in flags else measure_full_compile
    with open(cases_path) as file:
        results = [measure_case(case, measure) for case in json.load(file)]
    with open(results_path, "w") as file:
        json.dump({"version": triton.__version__, "results": results}, file)


if __name__ == "__main__":
    main()
