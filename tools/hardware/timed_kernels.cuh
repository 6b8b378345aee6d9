// Ordinary kernels with one thread per item, from memory-bound to register-limited.
#pragma once

extern __shared__ float tile[];

__device__ __forceinline__ int get_item_index() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

// Not timed: it fills the buffers with pseudorandom values from 0 to 1.
__global__ void fill_random(float *out, int n) {
  int i = get_item_index();
  if (i < n) out[i] = (i * 2654435761u >> 8) / 16777216.f;
}

__global__ void saxpy(const float *in, float *out, int n) {
  int i = get_item_index();
  if (i < n) out[i] = 2 * in[i] + out[i];
}

__global__ void gather(const float *in, float *out, int n) {
  int i = get_item_index();
  if (i < n) out[i] = in[(int)(in[i] * (n - 1))];
}

__global__ void stencil(const float *in, float *out, int n) {
  int i = get_item_index();
  for (int t = threadIdx.x; t < blockDim.x + 16; t += blockDim.x)
    tile[t] = in[min(max(i - (int)threadIdx.x + t - 8, 0), n - 1)];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 16; k++) sum += tile[threadIdx.x + k] * (k + 1);
  if (i < n) out[i] = sum;
}

__global__ void reduce(const float *in, float *out, int n) {
  int i = get_item_index();
  tile[threadIdx.x] = i < n ? in[i] : 0;
  for (int half = 512; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half && threadIdx.x + half < blockDim.x)
      tile[threadIdx.x] += tile[threadIdx.x + half];
  }
  if (!threadIdx.x) out[blockIdx.x] = tile[0];
}

__global__ void scan(const float *in, float *out, int n) {
  int i = get_item_index();
  float value = i < n ? in[i] : 0;
  for (int step = 1; step < blockDim.x; step *= 2) {
    tile[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x >= step) value += tile[threadIdx.x - step];
    __syncthreads();
  }
  if (i < n) out[i] = value;
}

__global__ void mandelbrot(const float *, float *out, int n) {
  int i = get_item_index(), k = 0;
  float cx = i % 2048 / 700.f - 2.1f, cy = 2.4f * i / n - 1.2f, x = 0, y = 0;
  for (; k < 512 && x * x + y * y < 4; k++) {
    float next_x = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next_x;
  }
  if (i < n) out[i] = k;
}

__global__ void nbody(const float *in, float *out, int n) {
  int i = get_item_index();
  float x = in[min(i, n - 1)], force = 0;
  for (int base = 0; base < 2048; base += blockDim.x) {
    tile[threadIdx.x] = in[base + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < min(blockDim.x, 2048 - base); k++) {
      float distance = tile[k] - x, inverse = rsqrtf(distance * distance + .01f);
      force += distance * inverse * inverse * inverse;
    }
    __syncthreads();
  }
  if (i < n) out[i] = force;
}

__global__ void transcendental(const float *in, float *out, int n) {
  int i = get_item_index();
  if (i >= n) return;
  double x = in[i] + 1;
  out[i] = erfc(log(x)) * pow(x, 1.7) + sin(x * 40) + tgamma(x);
}

template <int Live> __global__ void mixing(const float *in, float *out, int n) {
  int i = get_item_index();
  if (i >= n) return;
  float state[Live];
#pragma unroll
  for (int k = 0; k < Live; k++) state[k] = in[(i + k * 4096) % n];
#pragma unroll 1
  for (int round = 0; round < 8; round++)
#pragma unroll
    for (int k = 0; k < Live; k++) state[k] = state[k] * state[(k + 7) % Live] + .1f;
  float sum = 0;
#pragma unroll
  for (int k = 0; k < Live; k++) sum += state[k];
  out[i] = sum;
}
