title: Classification, Derived and Checked
author: The mini_ml contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", _build, build, book/_runtime]  # only_build_toc_files overlooks hidden folders

execute:
  execute_notebooks: force
  timeout: 180
  stderr_output: error  # a warning printed by a cell fails the build

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

sphinx:
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
  local_extensions:
    book_anchors: book/_ext
    book_cells: book/_ext
    book_download: book/_ext
    book_formulas: book/_ext
    book_glossary: book/_ext
    book_page: book/_ext
    book_reference: book/_ext
    book_search: book/_ext
    book_site: book/_ext
    book_slides: book/_ext
  config:
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    myst_heading_anchors: 3
    html_static_path: [book/_static]
    html_css_files: [book.css, formulas.css, phone.css, print.css]
    html_js_files: [reading.js, place.js]
    templates_path: [book/_ext/templates]
    html_additional_pages: {search: search.html}
    html_context: {default_mode: auto}
    html_domain_indices: false
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    add_module_names: false
    toc_object_entries: false
    napoleon_custom_sections: [[Attributes, params_style]]
    strip_signature_backslash: true  # or a name such as classes_ is taken for a link
    napoleon_use_rtype: false
    nitpick_ignore_regex: [["py:.*", ".*"]]  # the docstrings describe types in words
    html_theme_options:
      search_bar_text: Search the book
      home_page_in_toc: true
      use_fullscreen_button: false
      navigation_with_keys: false
      navbar_persistent: []  # or the theme adds a second bar, whose hidden buttons get the menus
