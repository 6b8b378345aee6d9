export default {
  title: 'Kernel notes',
  themeConfig: { search: { provider: 'local' } },
  vue: {
    template: { compilerOptions: { isCustomElement: (tag) => tag === 'gpu-occupancy' } },
  },
};
