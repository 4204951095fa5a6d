# From the checkout: conda env create -f environment.yml && conda activate workbench
name: workbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - beautifulsoup4>=4.12.3
  - bokeh>=3.8,<4
  - cloudpickle>=3
  - ipykernel>=6.29,!=7.0.*
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - markdown-it-py>=3
  - markupsafe>=2.1
  - nbconvert>=7.16.4
  - nbformat>=5.10.4
  - networkx>=3.2
  - numba>=0.68,<0.69
  - numpy>=2
  - pandas>=3
  - papermill>=2.6
  - pillow>=10.4
  - platformdirs>=4
  - psutil>=5.9
  - pyarrow>=16
  - pydantic>=2.9
  - pygments>=2.17
  - python-calamine>=0.11
  - pyyaml>=6
  - rich>=13
  - scipy>=1.13
  - segno>=1.6
  - tomli-w>=1
  - tornado>=6.5
  - tqdm>=4.66
  - typer>=0.18
  # The extras `tune` and `app`, which a class needs.
  - optuna>=4
  - voila>=0.5.8
  - pytest>=8  # for the test that `workbench new` lays out
  - pip
  - pip:
      - htpy>=26.5  # not on conda-forge
      - typst>=0.15
      - --editable .
