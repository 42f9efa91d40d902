# conda env create -f environment.yml && conda activate hybridlib
name: hybridlib
channels:
  - conda-forge
dependencies:
  - python=3.12
  - ipywidgets
  - jupyterlab
  - nbval
  - numba
  - numpy
  - pandas
  - plotly
  - pytest
  - scipy
  - pip
  - pip:  # the project, with deap, implicit and the rest of pyproject.toml's list
      - --editable .
