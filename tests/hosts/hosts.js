// How each example is built with its real tool, and how its theme behaves.
import { spawnSync } from 'node:child_process';
import { appendFileSync, copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCommand, runNpm } from '../js/package/pack.js';

const INSTALL_HINT = `Install the Python tools with either command:
  sudo apt-get install mkdocs mkdocs-material python3-sphinx
  pip install mkdocs-material sphinx`;

function requireCommand(command) {
  if (spawnSync(command, ['--version']).error)
    throw new Error(`${command} was not found. ${INSTALL_HINT}`);
}

/** A missing theme shows only as a failed build. */
const runPythonTool = (...args) =>
  runCommand(...args).catch((error) => {
    throw new Error(`${error.message}\nIf the theme is missing: ${INSTALL_HINT}`);
  });

/** Follows the guide's steps for a site without a bundler. */
async function copyClassicScript({ directory, tarball }, destination, ...otherPackages) {
  await runNpm(directory, 'install', '--prefix', '.', '--no-save', tarball, ...otherPackages);
  const script = join(directory, 'node_modules/gpu-occupancy/dist/gpu-occupancy.js');
  copyFileSync(script, join(directory, destination, 'gpu-occupancy.js'));
}

function buildSphinx({ directory }) {
  requireCommand('sphinx-build');
  return runPythonTool(directory, ['sphinx-build', '-W', '.', '_build']);
}

async function buildWithNpm({ directory, tarball }) {
  await runNpm(directory, 'install', '--no-save', tarball);
  await runNpm(directory, 'run', 'build');
}

const sphinx = {
  example: 'sphinx',
  output: '_build',
  shortcut: { key: 'ArrowRight', selector: 'h1:has-text("Other GPUs")' },
};

/**
 * `build` takes the example's directory, the tarball, and the URL that will serve `output`.
 * `shortcut` is one of the theme's keys, and the element that appears when it is pressed outside any field.
 * Sphinx's default theme has no dark mode, and Docusaurus has no shortcuts without a search service.
 */
export const HOSTS = {
  'MkDocs Material': {
    example: 'mkdocs-material',
    output: 'site',
    async build(site) {
      requireCommand('mkdocs');
      await copyClassicScript(site, 'docs');
      await runPythonTool(site.directory, ['mkdocs', 'build', '--strict'], { SITE_URL: site.url });
    },
    hasClientRouting: true,
    themeToggle: 'label[title^="Switch to"]',
    shortcut: { key: 's', selector: '.md-search__input:focus' },
  },
  Sphinx: {
    ...sphinx,
    async build(site) {
      await copyClassicScript(site, '_static');
      await buildSphinx(site);
    },
  },
  'Sphinx beside RequireJS, from file://': {
    ...sphinx,
    async build(site) {
      await copyClassicScript(site, '_static', 'requirejs@2.3.8');
      // As nbsphinx and jupyter-sphinx add it. A UMD bundle would then never run.
      const getSitePath = (path) => join(site.directory, path);
      copyFileSync(
        getSitePath('node_modules/requirejs/require.js'),
        getSitePath('_static/require.js'),
      );
      appendFileSync(getSitePath('conf.py'), 'html_js_files.insert(0, "require.js")\n');
      await buildSphinx(site);
    },
    opensFromDisk: true,
    hasRequireJs: true,
  },
  VitePress: {
    example: 'vitepress',
    output: '.vitepress/dist',
    build: buildWithNpm,
    hasClientRouting: true,
    themeToggle: 'button.VPSwitchAppearance',
    shortcut: { key: '/', selector: '.VPLocalSearchBox input:focus' },
  },
  Docusaurus: {
    example: 'docusaurus',
    output: 'build',
    build: buildWithNpm,
    hasClientRouting: true,
    themeToggle: 'button[aria-label^="Switch between dark and light mode"]',
  },
};
