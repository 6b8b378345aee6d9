project = "Kernel notes"
exclude_patterns = ["_build", "node_modules"]
html_theme_options = {"navigation_with_keys": True, "body_min_width": 0}

html_static_path = ["_static"]
html_js_files = [("gpu-occupancy.js", {"defer": "defer"})]
html_css_files = ["occupancy.css"]
