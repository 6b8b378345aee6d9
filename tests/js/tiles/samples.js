// Texts in the formats that Triton, vLLM and Inductor use, written for these tests.

export const AUTOTUNE_LIST = `@triton.autotune(
    configs=[
        triton.Config({'BLOCK_SIZE_M': 128, 'BLOCK_SIZE_N': 256, 'BLOCK_SIZE_K': 64}, num_stages=3, num_warps=8),
        # triton.Config({'BLOCK_SIZE_M': 256, 'BLOCK_SIZE_N': 256, 'BLOCK_SIZE_K': 32}),
        triton.Config({'BLOCK_SIZE_M': 64, 'BLOCK_SIZE_N': 64, 'BLOCK_SIZE_K': 32}),
        triton.Config({'BLOCK_SIZE_M': 128, 'BLOCK_SIZE_N': 128, 'BLOCK_SIZE_K': 64}, num_stages=5),  # deep
    ],
    key=['M', 'N', 'K'],
)
@triton.jit
def matmul(a, b, c, BLOCK_SIZE_M: tl.constexpr, BLOCK_SIZE_N: tl.constexpr, BLOCK_SIZE_K: tl.constexpr):
    pass
`;

export const COMPREHENSION = `STAGES = [2, 3]
configs = [
    triton.Config({"BLOCK_M": m, "BLOCK_N": 256, "BLOCK_K": 64}, num_stages=s, num_warps=8)
    for m in [64, 128]
    for s in STAGES
]
`;

const createMoeConfig = (m, n, k, warps, stages) => ({
  BLOCK_SIZE_M: m,
  BLOCK_SIZE_N: n,
  BLOCK_SIZE_K: k,
  GROUP_SIZE_M: 16,
  num_warps: warps,
  num_stages: stages,
});
export const MOE_JSON = JSON.stringify(
  {
    1: createMoeConfig(16, 64, 64, 4, 3),
    512: createMoeConfig(128, 256, 128, 8, 4),
    4096: createMoeConfig(128, 256, 64, 8, 4),
  },
  null,
  4,
);

export const INDUCTOR_LOG = `AUTOTUNE mm(4096x4096, 4096x4096)
strides: [4096, 1], [1, 4096]
dtypes: torch.bfloat16, torch.bfloat16
  triton_mm_7 0.2012 ms 100.0% ACC_TYPE='tl.float32', ALLOW_TF32=False, BLOCK_K=64, BLOCK_M=128, BLOCK_N=256, EVEN_K=True, GROUP_M=8, num_stages=4, num_warps=8
  mm 0.2101 ms 95.8%
  triton_mm_3 0.3120 ms 64.5% ACC_TYPE='tl.float32', ALLOW_TF32=False, BLOCK_K=32, BLOCK_M=64, BLOCK_N=64, EVEN_K=True, GROUP_M=8, num_stages=2, num_warps=4
AUTOTUNE bmm(8x64x64, 8x64x64)
dtypes: torch.float32, torch.float32
  triton_bmm_1 0.0070 ms 100.0% ACC_TYPE='tl.float32', ALLOW_TF32=False, BLOCK_K=16, BLOCK_M=32, BLOCK_N=32, EVEN_K=True, GROUP_M=8, num_stages=2, num_warps=4
AUTOTUNE flex_attention(1x8x1024x96, 1x8x1024x96, 1x8x1024x96)
dtypes: torch.float16, torch.float16, torch.float16, torch.float32, torch.int32
  triton_flex_attention_2 0.0411 ms 100.0% BLOCK_M=64, BLOCK_N=64, FLOAT32_PRECISION="'ieee'", QK_HEAD_DIM=96, QK_HEAD_DIM_ROUNDED=128, SPARSE_Q_BLOCK_SIZE=128, V_HEAD_DIM=96, V_HEAD_DIM_ROUNDED=128, num_stages=2, num_warps=4
  triton_flex_attention_backward_5 0.1 ms 100.0% BLOCK_M1=64, BLOCK_M2=128, BLOCK_N1=128, BLOCK_N2=64, QK_HEAD_DIM=96, num_stages=3, num_warps=8
`;

export const formatTritonError = (required, limit, resource = 'shared memory') =>
  `triton.runtime.errors.OutOfResources: out of resource: ${resource}, Required: ${required}, Hardware limit: ${limit}. Reducing block sizes or \`num_stages\` may help.`;

export const LARGE_MATMUL = {
  operation: 'matmul',
  type: 'fp16',
  blockM: 128,
  blockN: 256,
  blockK: 64,
  numWarps: 8,
  numStages: 3,
};
