site_name: Kernel notes
# Instant navigation finds a site's pages in its sitemap, which needs this URL.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]

theme:
  name: material
  font: false
  features:
    - navigation.instant
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

extra_javascript:
  - gpu-occupancy.js
extra_css:
  - occupancy.css
