// Names, and the counts beside them, are typed from vendors' specifications and devices' output.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { architectures, devices, getDevice, planLaunch } from 'gpu-occupancy';
import { assertIncludes, assertThrowsCode } from '../support/assertions.js';

/** Each row is a name, then its architecture, SMs (CUs on AMD) and GiB; null is unknown. */
function assertProperties(rows) {
  for (const [name, ...expected] of rows) {
    const device = getDevice(name);
    const bytes = device.globalMemCapacityBytes;
    const count = device.computeUnits ?? device.multiProcessorCount;
    assert.deepEqual([device.arch, count, bytes && bytes / 2 ** 30], expected, name);
    // Links and the picker keep only the id.
    assert.deepEqual({ ...getDevice(device.id), name: device.name }, device, name);
  }
}

function assertUnknown(names) {
  for (const name of names) assertThrowsCode(() => getDevice(name), 'unknown-device');
}

test('products are found as people type them and as drivers print them', () => {
  for (const [input, name] of Object.entries({
    'rtx 4090': 'GeForce RTX 4090',
    RTX4090: 'GeForce RTX 4090',
    '  geforce   rtx-4090\n': 'GeForce RTX 4090',
    '4090 laptop': 'GeForce RTX 4090 Laptop GPU',
    'rtx 3080 12gb': 'GeForce RTX 3080 12 GB',
    '3080ti': 'GeForce RTX 3080 Ti',
    t4: 'Tesla T4',
    A10: 'A10',
    L4: 'L4',
    'h100 sxm5': 'H100 SXM',
    'H100-PCIe': 'H100 PCIe',
    'GeForce GTX 1080 Ti': 'GeForce GTX 1080 Ti',
    MI300X: 'Instinct MI300X',
    'AMD Instinct MI300X VF': 'Instinct MI300X',
    'AMD Instinct MI325 OAM': 'Instinct MI325X',
    mi250: 'Instinct MI250',
    '7900 xtx': 'Radeon RX 7900 XTX',
    'rx 7900 xt': 'Radeon RX 7900 XT',
    'AMD Radeon 780M Graphics': 'Radeon 780M',
    'AMD Radeon(TM) 8060S Graphics': 'Radeon 8060S (Strix Halo; Ryzen AI Max+ 395)',
    'Intel(R) Arc(TM) A770 Graphics': 'Arc A770',
    'Intel(R) Arc(TM) B580 Graphics': 'Arc B580',
    'Intel(R) Arc(TM) 140V GPU (16GB)': 'Arc 140V (Core Ultra 200V)',
    'Intel(R) Data Center GPU Max 1550': 'Data Center GPU Max 1550',
    'Intel(R) UHD Graphics 630': 'UHD Graphics 630',
  })) {
    assert.equal(getDevice(input).name, name, input);
  }
});

test('architectures are found by every common alias', () => {
  for (const [arch, aliases] of Object.entries({
    sm_90: ['sm_90', 'SM90', 'sm_90a', '9.0', '9.0a', '90', 'compute_90', 'cc 9.0', 'Hopper'],
    sm_100: ['10.0', 'sm_100f', 'sm_100a'],
    gfx90a: ['gfx90a', 'GFX90A', 'gfx90a:sramecc+:xnack-', 'amdgcn-amd-amdhsa--gfx90a', 'CDNA2'],
    gfx942: ['gfx942:xnack-'],
    gfx940: ['gfx940'],
    gfx941: ['gfx941:xnack+'],
    'xe-hpc': ['Xe-HPC', 'xe_hpc', 'Ponte Vecchio', 'pvc', 'intel_gpu_pvc'],
    'xe-hpg': ['dg2', 'acm-g10'],
    'xe-hpg-g11': ['dg2-g11'],
    'xe2-hpg': ['bmg', 'bmg-g21', 'Battlemage'],
    'xe-lpg-plus': ['Xe-LPG+'],
  })) {
    for (const input of aliases) assert.equal(getDevice(input).arch, arch, input);
  }
});

test('a name that fits several products gives what they share', () => {
  const h100 = getDevice('H100');
  assertIncludes(h100, { arch: 'sm_90', multiProcessorCount: null });
  assert.deepEqual(h100.candidates, ['H100 PCIe', 'H100 SXM', 'H100 NVL']);
  assertIncludes(getDevice('A100'), { multiProcessorCount: 108, globalMemCapacityBytes: null });
  const createPlanCall = (device) => () => planLaunch(device, { blockSize: 256 }, { items: 1e6 });
  assertThrowsCode(createPlanCall('H100'), 'ambiguous-device', /H100 PCIe, H100 SXM or H100 NVL/);
  assertThrowsCode(createPlanCall('sm_90'), 'incomplete-device', /multiProcessorCount/);
  assertThrowsCode(
    () => getDevice('RTX 6000'),
    'ambiguous-device',
    /Quadro RTX 6000.*RTX 6000 Ada/,
  );
});

test('MIG profiles match only when named', () => {
  assert.ok(getDevice('A100').candidates.every((name) => !name.includes('MIG')));
  assert.equal(getDevice('H100 PCIe 3g.40gb').multiProcessorCount, 46);
});

test('a typo gets a suggestion, and an unrelated name gets examples', () => {
  assertThrowsCode(
    () => getDevice('RTX 4009'),
    'unknown-device',
    /did you mean "GeForce RTX 4090"/,
  );
  assertThrowsCode(() => getDevice('MI30OX'), 'unknown-device', /did you mean "Instinct MI300X"/);
  assertThrowsCode(() => getDevice('sm_91'), 'unknown-device', /did you mean "sm_90"/);
  for (const name of ['', ' ', 'NVIDIA', 'toaster', '__proto__', '显卡', 'x'.repeat(1e6)]) {
    assertThrowsCode(() => getDevice(name), 'unknown-device', /^.{20,250}$/);
  }
});

test("a name is not read as another vendor's product or a nonexistent target, nor truncated", () => {
  for (const name of [
    'AMD H100',
    'Intel RTX 4090',
    'sm_80a',
    'H100\0 junk',
    `H100${' '.repeat(300)}PCIe`,
  ]) {
    assertThrowsCode(() => getDevice(name), 'unknown-device');
  }
});

test('a name that is a prefix of another has its own properties', () => {
  assertProperties([
    ['Quadro 6000', 'sm_20', 14, 6],
    ['Quadro RTX 6000', 'sm_75', 72, 24],
    ['TITAN X', 'sm_61', 28, 12],
    ['GeForce GTX TITAN X', 'sm_52', 24, 12],
    ['TITAN Xp', 'sm_61', 30, 12],
    ['GTX 1650 SUPER', 'sm_75', 20, 4],
    ['RTX 4090D', 'sm_89', 114, 24],
    ['RTX A1000', 'sm_86', 18, 8],
    ['T600', 'sm_75', 10, 4],
    ['RTX 6000D', 'sm_120', 156, 84],
    ['RX 7600', 'gfx1102', 32, 8],
    ['RX 7600M', 'gfx1102', 28, 8],
    ['RX 6800S', 'gfx1032', 32, 8],
    ['Radeon 550', 'gfx803', null, null],
  ]);
});

test('a product that is not listed does not resolve to a listed one', () => {
  assertUnknown([
    'Quadro 4000',
    'Quadro 5000',
    'Quadro 2000M',
    'TITAN',
    'GTX 750',
    'GTX 780M',
    'GTX 4090',
    'RTX 4090 Ti',
    'RTX A500',
    'RTX PRO 3000',
    'RX 6900',
    'RX 5600',
    'Radeon Pro 580',
    'Radeon HD 7700',
    'Radeon 9700',
    'GeForce 840M',
    'GRID M40',
    'Arc A730',
    'RTX 3060 6GB',
    'H100 96GB',
    'AMD Radeon Graphics',
    'AMD Radeon R7 Graphics',
    'PCIe',
    'RTX',
  ]);
});

test('no product is found by a prefix of its model', () => {
  const variant = / (Ti|SUPER|XTX?|GRE|D|OEM|Laptop GPU|[DQTC]PX)$/;
  for (const { name } of devices().filter((device) => variant.test(device.name))) {
    const shorter = name.replace(variant, '');
    // These were sold for laptops alone, and people leave the word out.
    if (/RTX (3050 Ti|4050|A3000|3[05]00 Ada Generation)$/.test(shorter)) continue;
    let found;
    try {
      found = getDevice(shorter);
    } catch (error) {
      assert.match(error.code, /^(unknown|ambiguous)-device$/, shorter);
      continue;
    }
    assert.ok(!(found.candidates ?? [found.name]).includes(name), shorter);
  }
});

test("a laptop's part is distinguished from the desktop's by any of its suffixes", () => {
  assertProperties([
    ['NVIDIA GeForce RTX 3080 Laptop GPU', 'sm_86', 48, null],
    ['RTX 4080 Mobile', 'sm_89', 58, 12],
    ['RTX 5090 (notebook)', 'sm_120', 82, 24],
    ['GeForce GTX 1070 with Max-Q Design', 'sm_61', 16, 8],
    ['Quadro RTX 4000 with Max-Q Design', 'sm_75', 40, 8],
    ['NVIDIA GeForce RTX 3050Ti Laptop GPU', 'sm_86', 20, 4],
    ['NVIDIA RTX 5000 Ada Generation Laptop GPU', 'sm_89', 76, 16],
    ['RTX 4050', 'sm_89', 20, 6],
    ['RTX PRO 6000 Max-Q', 'sm_120', 188, 96],
  ]);
});

test("a laptop's part never gets a desktop part as its suggestion", () => {
  for (const [input, suggestion] of Object.entries({
    'RTX 3090 Laptop GPU': /Laptop GPU"/,
    'RTX 4070 Ti Mobile': /Laptop GPU"/,
    'RTX 3090 Max-Q': /Laptop GPU"/,
    'RTX A6000 Laptop GPU': /Laptop GPU"/,
    'RTX 4090M': /"GeForce RTX 4090 Laptop GPU"/,
    'RTX 3060 6GB': /"GeForce RTX 3060 Laptop GPU"/,
    'RX 6900M': /"Radeon RX \d+M"/,
    'RX 7900S': /"Radeon RX \d+[MS]"/,
    'Arc A750M': /"Arc A\d+M"/,
    'H100 Laptop': /Laptop GPU"|\(laptop\)"|name a product/,
  })) {
    assertThrowsCode(() => getDevice(input), 'unknown-device', suggestion);
  }
});

test('a name with several counts leaves the count null', () => {
  assertProperties([
    ['GTX 1050', 'sm_61', null, null],
    ['GTX 1060', 'sm_61', null, null],
    ['NVIDIA GeForce RTX 3050 Laptop GPU', 'sm_86', null, null],
    ['Quadro RTX 4000', 'sm_75', null, 8],
    ['Jetson Orin Nano', 'sm_87', null, null],
    ['NVIDIA Tegra X1', 'sm_53', null, 4],
    ['AMD Radeon RX Vega', 'gfx900', null, 8],
    ['NVIDIA CMP 90HX', 'sm_86', null, null],
    ['AMD Radeon(TM) Vega 8 Graphics', 'gfx902', null, null],
  ]);
  assertThrowsCode(() => getDevice('Intel(R) UHD Graphics'), 'ambiguous-device', /gen9.*xe-lp/);
});

test('a memory size chooses among products, or sets the size of one', () => {
  assertProperties([
    ['GTX 1060 3GB', 'sm_61', 9, 3],
    ['RTX 3050 6 GB', 'sm_86', 18, 6],
    ['RTX 3050 8GB', 'sm_86', 20, 8],
    ['RTX 2060 12G', 'sm_75', 34, 12],
    ['RTX 4060 Ti 16GB', 'sm_89', 34, 16],
    ['RTX 3080 Laptop 16 GiB', 'sm_86', 48, 16],
    ['NVIDIA RTX PRO 5000 72GB Blackwell', 'sm_120', 110, 72],
    ['NVIDIA GH200 480GB', 'sm_90', 132, 96],
    ['A10G', 'sm_86', 80, 24],
    ['Jetson Orin Nano 4GB', 'sm_87', 4, 4],
    ['Arc A770 8GB', 'xe-hpg', 32, 8],
  ]);
});

test("clouds' names and vGPUs find their GPU, with the vGPU's memory", () => {
  assertProperties([
    ['nvidia-h200-141gb', 'sm_90', 132, 141],
    ['nvidia-tesla-t4', 'sm_75', 40, 16],
    ['nvidia-a100-80gb', 'sm_80', 108, 80],
    ['nvidia-h100-mega-80gb', 'sm_90', 132, 80],
    ['nvidia-l4-vws', 'sm_89', 58, 24],
    ['A10-24Q', 'sm_86', 72, 24],
    ['NVIDIA A40-4Q', 'sm_86', 84, 4],
    ['GRID T4-8C', 'sm_75', 40, 8],
    ['NVIDIA RTXA6000-12Q', 'sm_86', 84, 12],
    ['NVIDIA H100XM-40C', 'sm_90', 132, 40],
    ['NVIDIA H800-80C', 'sm_90', null, 80],
    ['GRID A100D-3-40C', 'sm_80', 42, 40],
  ]);
  assertIncludes(getDevice('A10-4Q'), { id: 'a10-4q', name: 'A10-4Q', candidates: null });
  assertUnknown(['A10-48Q', 'MI300X-24Q']);
});

test("a slice or a partition never has the entire GPU's count", () => {
  assertProperties([
    ['NVIDIA A100 80GB PCIe MIG 3g.40gb', 'sm_80', 42, 40],
    ['NVIDIA-A100-SXM4-40GB-MIG-1g.5gb', 'sm_80', 14, 5],
    ['NVIDIA A30 MIG 2g.12gb', 'sm_80', 28, 12],
    ['NVIDIA H100 NVL MIG 3g.47gb', 'sm_90', 60, 47],
    ['H200 1g.18gb+me', 'sm_90', 16, 18],
    ['NVIDIA GB200 MIG 2g.47gb', 'sm_100', 38, 47],
    ['NVIDIA RTX PRO 6000 Blackwell Server Edition MIG 1g.24gb', 'sm_120', 46, 24],
    ['H100 MIG 1g.10gb', 'sm_90', null, 10],
    ['NVIDIA H20 MIG 3g.48gb', 'sm_90', null, 48],
    ['NVIDIA B300 SXM6 AC MIG 1g.34gb', 'sm_103', null, 34],
    ['A100 MIG 1c.3g.20gb', 'sm_80', null, 20],
    ['A100 MIG', 'sm_80', null, null],
    ['MI300X SPX', 'gfx942', 304, 192],
    ['AMD Instinct MI300X CPX NPS4', 'gfx942', 38, null],
    ['MI300A TPX', 'gfx942', 76, null],
    ['AMD Instinct MI308X', 'gfx942', 80, 192],
  ]);
  assertUnknown(['RTX 4090 MIG 1g.6gb', 'A100 MIG 5g.20gb', 'A30 MIG 3g.40gb', 'MIG 3g.48gb']);
});

test('the name is found in what browsers and tools print', () => {
  for (const [text, name] of Object.entries({
    'ANGLE (NVIDIA, NVIDIA GeForce RTX 4090 (0x00002684) Direct3D11 vs_5_0 ps_5_0, D3D11)':
      'GeForce RTX 4090',
    'ANGLE (NVIDIA Corporation, NVIDIA RTX A4000/PCIe/SSE2, OpenGL 4.5.0)': 'RTX A4000',
    'ANGLE (NVIDIA, Vulkan 1.3.277 (NVIDIA GeForce RTX 4060 Laptop GPU (0x000028A0)), NVIDIA)':
      'GeForce RTX 4060 Laptop GPU',
    'ANGLE (NVIDIA, NVIDIA GeForce RTX 3080 Direct3D11 vs_5_0 ps_5_0, D3D11)':
      'NVIDIA GeForce RTX 3080',
    'ANGLE (AMD, Radeon (TM) RX 480 Graphics Direct3D11 vs_5_0 ps_5_0, D3D11)': 'Radeon RX 480',
    'AMD Radeon RX 7900 XTX (radeonsi, navi31, LLVM 17.0.6, DRM 3.57)': 'Radeon RX 7900 XTX',
    'Mesa Intel(R) Arc(tm) A770 Graphics (DG2)': 'Arc A770',
    'GPU 0: NVIDIA L40S (UUID: GPU-00000000-0000-0000-0000-000000000000)': 'L40S',
    "_CudaDeviceProperties(name='Tesla T4', major=7, minor=5)": 'Tesla T4',
  })) {
    assertIncludes(getDevice(text), { name }, text);
    assert.equal(getDevice(getDevice(text).id).arch, getDevice(name).arch);
  }
  assertUnknown([
    'ANGLE (NVIDIA, NVIDIA GeForce GTX 980 Direct3D11 vs_5_0 ps_5_0), or similar',
    'ANGLE (Apple, ANGLE Metal Renderer: Apple M2, Unspecified Version)',
    'ANGLE (AMD, AMD Radeon(TM) Graphics (0x00001681) Direct3D11 vs_5_0 ps_5_0, D3D11)',
  ]);
});

test('an architecture with products has a few that are well known', () => {
  const all = devices();
  for (const arch of new Set(all.map((device) => device.arch))) {
    const wellKnown = all.filter((device) => device.arch === arch && device.wellKnown);
    assert.ok(wellKnown.length >= 1 && wellKnown.length <= 3, arch);
  }
  assert.ok(getDevice('RTX 4090').wellKnown);
  assert.ok(architectures().every((device) => !device.wellKnown));
});
