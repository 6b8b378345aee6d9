export default {
  title: 'Kernel notes',
  url: 'https://example.com',
  baseUrl: '/',
  trailingSlash: true,
  future: { v4: true, faster: true },
  presets: [['classic', { docs: { routeBasePath: '/' }, blog: false }]],
  themeConfig: { navbar: { title: 'Kernel notes' } },
  clientModules: ['./occupancy.js'],
};
