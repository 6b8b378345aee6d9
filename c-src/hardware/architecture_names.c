/* Names that identify only the architecture: code names, and products that have no row in
 * products.c because their count is uncertain or few people write kernels for them. A name listed
 * under two architectures is ambiguous. One that was also sold on an architecture that has no row
 * here, such as "Radeon R7 Graphics", is omitted.
 *
 * Sources: the PCI tables of NVIDIA's open kernel modules, libdrm, AMD's device_info and Intel's
 * compute-runtime, and the target names of Intel's ocloc. */
#include "tables.h"

// clang-format off
const architecture_names occ_architecture_names[] = {
  {"sm_50",       "GTX 950M|GTX 960M"},
  {"sm_52",       "GTX 970M|GTX 980M"},
  {"sm_61",       "MX150|MX250|MX350|Quadro P1000|Quadro P2000|Quadro P5000"},
  {"sm_75",       "CMP 30HX|CMP 40HX|CMP 50HX|T400E|Tesla T10|DGX Display"},
  {"sm_80",       "A100-SXM-64GB|A100-PG509-200|PG509-210|PG506-232|AX800"},
  {"sm_86",       "CMP 70HX|CMP 90HX|RTX A500 Embedded|RTX A1000 Embedded|RTX A2000 Embedded|"
                  "RTX A4500 Embedded"},
  {"sm_89",       "L2|L40G|RTX 2000 Ada Embedded|RTX 3500 Ada Embedded|RTX 5000 Ada Embedded"},
  {"sm_90",       "H20 NVL16"},
  {"sm_120",      "RTX PRO 500 Blackwell Embedded|RTX PRO 2000 Blackwell Embedded|"
                  "RTX PRO 4000 Blackwell Embedded|RTX PRO 5000 Blackwell Embedded"},

  {"gfx801",      "R6E|R7E"},
  {"gfx802",      "530|R5 M255|R5 M315|R5 M445|R5 M465|R7 M360|R9 M390X|R9 M395X|"
                  "R9 380|FirePro W7100|FirePro S7100X|FirePro S7150"},
  {"gfx803",      "GCN4|Polaris|R9 Fury|FirePro S9300 x2|540|540X|550|550X|RX 550/550|RX 460|RX 560X|"
                  "RX 580 2048SP|RX 590 GME|RX 640|RX P30PH|RX Vega M GH|RX Vega M GL|PRO WX Vega M GL|"
                  "PRO Duo|PRO 465|PRO 580X|PRO WX 2100|PRO WX 3100|PRO WX 3200|PRO WX 4100|"
                  "PRO WX 5100|PRO WX 7100|PRO V5300X|PRO V7300X|PRO V7350x2|"
                  "Embedded E9170|Embedded E9171|E9260|E9390|Embedded E9390|E9550|Embedded E9560|E9560/E9565|PRO E9565"},
  {"gfx900",      "Vega Frontier|PRO Vega 56|PRO SSG|PRO WX 8200|PRO V320|PRO V340|PRO V340L"},
  {"gfx902",      "Vega 1|Vega 3|Vega 3/10|Vega 6|RX Vega 8|RX Vega 8 WS|Vega 9|RX Vega 10|RX Vega 11|"
                  "Ryzen Embedded R1102G (Vega Gfx)|Ryzen Embedded R1305G (Vega Gfx)|Ryzen Embedded R1505G (Vega Gfx)|"
                  "Ryzen Embedded R1606G (Vega Gfx)|Ryzen Embedded V1202B (Vega Gfx)|Ryzen Embedded V1605B (Vega Gfx)|"
                  "Ryzen Embedded V1756B (Vega Gfx)|Ryzen Embedded V1807B (Vega Gfx)"},
  {"gfx904",      "RX Vega 16|PRO Vega 16|PRO Vega 20"},
  {"gfx1010",     "RX 5600 OEM|RX 5600M|RX 5700M|RX 5700B|RX 5700 XTB|PRO 5700 XT|PRO W5700X"},
  {"gfx1011",     "PRO 5600M|PRO V540"},
  {"gfx1012",     "RX 5300|RX 5300M|RX 5500|RX 5500M|RX 5500 XTB|PRO 5300|PRO 5300M|PRO 5500M|"
                  "PRO 5500 XT|PRO W5300M|PRO W5500M|PRO W5500X"},
  {"gfx1031",     "TDC-235"},
  {"gfx1032",     "RX 6600S|RX 6600 LE|PRO W6600M"},
  {"gfx1034",     "RX 6300|RX 6300M|RX 6450M|RX 6500|RX 6550M|RX 6550S|PRO W6300|PRO W6300M|PRO W6500M"},
  {"gfx1100",     "RX 7900"},
  {"gfx1102",     "RX 7300|RX 7400|PRO W7400|Steam Machine"},

  {"gen9",        "Skylake|UHD|HD 520|HD 530|HD 620|HD 630|"
                  "UHD 610"},
  {"gen11",       "Ice Lake|UHD|Iris Plus"},
  {"xe-lp",       "tgl|tgllp|rkl|adl-s|adl-p|adl-n|dg1|Tiger Lake|Alder Lake|"
                  "Raptor Lake|UHD|UHD 710|UHD 730|UHD 750|UHD P750|Server SG-18M"},
  {"xe-lpg",      "mtl|mtl-u|mtl-h|arl-u|arl-s|Meteor Lake|Arrow Lake|Arc"},
  {"xe-lpg-plus", "arl-h|Arrow Lake (H)|Arc"},
  {"xe-hpg",      "dg2|dg2-g10|dg2-g12|acm-g10|acm-g12|ats-m150|Alchemist|Arc A580E|Arc A750E|Arc A760A|"
                  "Data Center Flex 170V"},
  {"xe-hpg-g11",  "dg2-g11|acm-g11|ats-m75|Alchemist|Arc A310E|Arc A350E|Arc A370E|Arc A380E"},
  {"xe-hpc",      "pvc|Ponte Vecchio|Data Center Max 1100C|Data Center Max 1450|"
                  "Data Center Max 1550VG"},
  {"xe2-lpg",     "lnl|lnl-m|Lunar Lake|Arc"},
  {"xe2-hpg",     "bmg|bmg-g21|bmg-g31|Battlemage"},
  {"xe3-lpg",     "ptl|ptl-h|ptl-u|Panther Lake"},
  {"", NULL},
};
// clang-format on
