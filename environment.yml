# conda env create -f environment.yml && conda activate hybridlib
name: hybridlib
channels:
  - conda-forge
dependencies:
  - python=3.12
  - ipywidgets>=8.1  # for JupyterLab; the lower bound in pyproject.toml is for Colab
  - jupyterlab>=4.2
  - nbval>=0.11
  - numba>=0.61,<0.69
  - numpy>=2.0
  - pandas>=2.2
  - plotly>=5.24.1
  - pytest
  - pytest-xdist
  - scipy>=1.16
  - pip
  - pip:  # the project, with deap, implicit and the rest of pyproject.toml's list
      - --editable .
